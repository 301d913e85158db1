/** The checks of one model on one server, in order. Each runs only if those that it rests on passed. */
import { type Settings, settingsForModel } from '../../../plugin/config.ts'
import { isCloudModel, listOllamaModels } from '../../../plugin/servers/ollama.ts'
import { recogniseServer } from '../../../plugin/servers/recognise.ts'
import type { Server } from '../../../plugin/servers/server.ts'
import { Connection } from '../connection.ts'
import { type ListedModel, someOf } from '../model-list.ts'
import { withProgress } from '../terminal.ts'
import { explained } from '../unreachable.ts'
import { checkCalls, ENABLE_TOOLS } from './calls.ts'
import { type Finding, fail, failureFrom, pass, warn } from './finding.ts'
import { checkName, checkOtherKeys, checkOtherNames, entryFor, reach } from './reach.ts'
import type { Target } from './target.ts'
import { traitsOf } from './traits.ts'
import { checkWindows } from './window.ts'

function checkTools(callsTools: boolean, kind: Server['kind']): Finding {
  if (callsTools) return pass('tools', `${kind} says that the model can call tools.`)
  // Only Ollama refuses the request; the others describe the tools in a prompt of their own, or leave them out.
  return (kind === 'Ollama' ? fail : warn)(
    'tools',
    `${kind} says that the model cannot call tools.`,
    ENABLE_TOOLS[kind],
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
  const kind = server?.kind
  const loaded =
    server && (await withProgress(`Loading ${model}`, () => server.loaded(client, model)))
  const { callsTools, trained } = await traitsOf(connection, kind, model)
  const tools = kind && typeof callsTools === 'boolean' ? checkTools(callsTools, kind) : undefined
  if (tools) yield tools

  if (tools?.verdict !== 'fail') {
    const isRepaired = target.users.length > 0 && target.users.every(({ host }) => host.repairs)
    const trial = { connection, model, kind, callsTools, isRepaired }
    yield* await withProgress(`Asking ${model} for two tool calls`, () => checkCalls(trial))
  }
  const stated = settingsForModel(settings, model).window
  yield* checkWindows({ model, server: kind, url, real: loaded?.window, trained, stated }, target)
}

async function isInCloud(
  { client }: Connection,
  model: string,
  models: ListedModel[],
): Promise<boolean> {
  const id = entryFor(model, models)?.id
  return isCloudModel(
    model,
    (await listOllamaModels(client, 'tags')).find(({ name }) => name === id),
  )
}

async function* checkReachable(target: Target, settings: Settings): AsyncGenerator<Finding> {
  const { finding, connection, models } = await reach(
    new Connection(target, settings.loadTimeoutSeconds),
    target,
  )
  if (finding) yield finding
  if (!connection) return
  const server = await recogniseServer(connection.client)
  const isOllama = server?.kind === 'Ollama'
  if (server || models)
    yield pass('server', `${server?.kind ?? 'A server of unknown kind'} answers.`)
  yield* await checkOtherKeys(connection, target)

  const model = target.model ?? (models?.length === 1 ? models[0]?.id : undefined)
  if (model === undefined) {
    const choice = models?.length ? `: ${someOf(models.map(({ id }) => id))}` : ''
    yield fail('model', 'No model is named.', `Name one with --model${choice}.`)
    return
  }
  if (isOllama && (await isInCloud(connection, model, models ?? []))) {
    yield pass('model', `${model} is a cloud model, which has its full window and is not asked.`)
    return
  }
  const name = models && (await checkName(connection, server?.kind, models, model, target))
  if (name) yield name
  if (isOllama && models) yield* checkOtherNames(models, target)
  if (name?.verdict !== 'fail') yield* checkModel(connection, server, model, target, settings)
}

export async function* checkServer(target: Target, settings: Settings): AsyncGenerator<Finding> {
  try {
    yield* checkReachable(target, settings)
  } catch (error) {
    yield failureFrom('server', explained(error, target.url))
  }
}
