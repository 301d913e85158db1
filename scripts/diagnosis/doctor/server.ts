/** The checks of one model on one server, in order. Each runs only if those that it rests on passed. */
import { type Settings, settingsForModel } from '../../../plugin/config.ts'
import { counterFor } from '../../../plugin/guard/model.ts'
import { kindNamed, recogniseServer } from '../../../plugin/servers/kinds.ts'
import type { Server, ServerKind } from '../../../plugin/servers/server.ts'
import {
  type Check,
  type Finding,
  fail,
  failureFrom,
  pass,
  skip,
  warn,
} from '../../shared/finding.ts'
import { withProgress } from '../../shared/terminal.ts'
import { Connection } from '../connection.ts'
import { someOf } from '../model-list.ts'
import { explained } from '../unreachable.ts'
import { checkCalls, howToEnableTools } from './calls.ts'
import { checkName, checkOtherKeys, checkOtherNames, reach } from './reach.ts'
import type { Target } from './target.ts'
import { checkWindows } from './window.ts'

const LATER_CHECKS: [Check, string][] = [
  ['calls', 'Tool calls were not tried'],
  ['window', 'The window was not checked'],
]

function checkTools(callsTools: boolean, kind: ServerKind): Finding {
  if (callsTools) return pass('tools', `${kind.name} says that the model can call tools.`)
  // Other servers describe the tools in a prompt of their own, or leave them out.
  return (kind.needsToolSupport ? fail : warn)(
    'tools',
    `${kind.name} says that the model cannot call tools.`,
    howToEnableTools(kind),
  )
}

async function* checkModel(
  connection: Connection,
  server: Server | undefined,
  model: string,
  target: Target,
  settings: Settings,
): AsyncGenerator<Finding> {
  const { client, url } = connection
  const kind = kindNamed(server?.kind)
  let loaded =
    server && (await withProgress(`Loading ${model}`, () => server.loaded(client, model)))
  const { callsTools, trained = loaded?.trained } = (await server?.traits?.(client, model)) ?? {}
  const tools = kind && typeof callsTools === 'boolean' ? checkTools(callsTools, kind) : undefined
  if (tools) yield tools

  if (tools?.verdict !== 'fail') {
    const hosts = target.users.map(({ host }) => host)
    const isRepaired = hosts.length > 0 && hosts.every(({ repairs }) => repairs)
    const isRescued = isRepaired && settings.textCalls && hosts.every(({ fits }) => fits)
    const trial = { connection, model, kind, callsTools, isRepaired, isRescued }
    yield* await withProgress(`Asking ${model} for two tool calls`, () => checkCalls(trial))
    if (server?.tellsOnceLoaded) loaded = await server.loaded(client, model)
  }
  const stated = settingsForModel(settings, model).window
  const real = loaded?.isUnsure && stated ? undefined : loaded?.window
  const cuts = (loaded?.atOverflow ?? kind?.atOverflow) === 'cuts'
  const count = counterFor(server, client, loaded)
  yield* await checkWindows({ model, kind, url, real, trained, stated, cuts, count }, target)
}

async function* checkReachable(target: Target, settings: Settings): AsyncGenerator<Finding> {
  const { finding, connection, models } = await reach(
    new Connection(target, settings.loadTimeoutSeconds),
    target,
  )
  if (finding) yield finding
  if (!connection) return
  const server = await recogniseServer(connection.client)
  const catalogue = kindNamed(server?.kind)?.catalogue
  if (server || models)
    yield pass('server', `${server?.kind ?? 'A server of unknown kind'} answers.`)
  yield* await checkOtherKeys(connection, target)

  const model = target.model ?? (models?.length === 1 ? models[0]?.id : undefined)
  if (model === undefined) {
    const choice = models?.length ? `: ${someOf(models.map(({ id }) => id))}` : ''
    yield fail('model', 'No model is named.', `Name one with --model${choice}.`)
    return
  }
  if (await catalogue?.isInCloud(connection.client, model)) {
    yield pass('model', `${model} is a cloud model, which has its full window and is not asked.`)
    return
  }
  const name = models && (await checkName(connection, catalogue, models, model, target))
  if (name) yield name
  if (catalogue && models) yield* await checkOtherNames(connection, catalogue, models, target)
  if (name?.verdict !== 'fail') yield* checkModel(connection, server, model, target, settings)
}

export async function* checkServer(target: Target, settings: Settings): AsyncGenerator<Finding> {
  const findings: Finding[] = []
  try {
    for await (const finding of checkReachable(target, settings)) {
      findings.push(finding)
      yield finding
    }
  } catch (error) {
    const failure = failureFrom('server', explained(error, target.url))
    findings.push(failure)
    yield failure
  }
  const cause = findings.some(({ verdict }) => verdict === 'fail')
    ? 'because of the failure above'
    : 'since the model is not on this server'
  for (const [check, words] of LATER_CHECKS) {
    if (!findings.some((finding) => finding.check === check))
      yield skip(check, `${words}, ${cause}.`)
  }
}
