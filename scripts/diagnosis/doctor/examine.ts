/** Runs every check, and gives each finding as soon as it is known. */
import { loadSettings, type Settings } from '../../../plugin/config.ts'
import { GuardError } from '../../../plugin/errors.ts'
import { settingsFile } from '../../../plugin/paths.ts'
import { forShell } from '../../../plugin/text.ts'
import { findHosts, HOST_TITLES, type Host } from '../../setup/hosts.ts'
import { checkedUrl } from '../connection.ts'
import { endpointFor, type Route, routesOf, type ServerOptions } from '../routes.ts'
import { type Finding, fail, failureFrom, warn } from './finding.ts'
import { checkHost, type HostState } from './hosts.ts'
import { checkServer } from './server.ts'
import { type Target, targetsOf } from './target.ts'

export interface ExamineOptions extends ServerOptions {
  model?: string
}

/** `subject` is a host's name, "Settings", or a model and its server. */
export type SubjectFinding = Finding & { subject: string }

const NAME_A_SERVER = 'run: toolcall-guard doctor --url URL --model NAME'

function checkSettings(settings: Settings, problems: string[]): Finding[] {
  const off = (['repair', 'budget'] as const).filter((name) => !settings[name])
  return [
    ...problems.map((problem) =>
      fail('settings', problem, 'Correct the file, then restart the host.'),
    ),
    ...off.map((name) =>
      warn('settings', `"${name}" is off.`, `To turn it on, remove it from ${settingsFile()}.`),
    ),
  ]
}

/** The reason not to ask a route's server, if there is one. */
function obstacleOf({
  url,
  file,
  provider,
  fromProject,
  selected,
  models,
}: Route): Finding | undefined {
  try {
    checkedUrl(url)
  } catch (error) {
    const { message, remedy } = error as GuardError
    return fail('route', `${file}, provider ${provider}: ${message}`, remedy)
  }
  if (!fromProject) return undefined
  const model = forShell(selected ?? models[0]?.id ?? '', 'NAME')
  return warn(
    'route',
    `Only this project's ${file} names the server ${new URL(url).host}, so it was sent nothing.`,
    `If you trust it, run: toolcall-guard doctor --url ${forShell(url, 'URL')} --model ${model}`,
  )
}

function checkRoutes({ name }: Host): { routes: Route[]; findings: Finding[] } {
  let routes: Route[]
  try {
    routes = routesOf(name)
  } catch (error) {
    return { routes: [], findings: [failureFrom('route', error)] }
  }
  if (!routes.length) {
    const message = 'Its settings name no self-hosted server with the Chat Completions API.'
    return {
      routes,
      findings: [warn('route', message, `To check one all the same, ${NAME_A_SERVER}`)],
    }
  }
  const findings = routes.flatMap(
    (route) =>
      obstacleOf(route) ??
      (route.problem ? warn('route', route.problem.message, route.problem.remedy) : []),
  )
  return { routes: routes.filter((route) => !obstacleOf(route)), findings }
}

const about = (subject: string, findings: Finding[]): SubjectFinding[] =>
  findings.map((finding) => ({ subject, ...finding }))

async function* examineHosts(
  settings: Settings,
  model: string | undefined,
): AsyncGenerator<SubjectFinding, Target[]> {
  const hosts = findHosts()
  if (!hosts.length) {
    const message = 'Found neither DSH nor OpenCode on PATH, and no settings of either.'
    yield {
      subject: 'Hosts',
      ...fail('host', message, `Install one. To check a server alone, ${NAME_A_SERVER}`),
    }
  }
  const checked: { state: HostState; routes: Route[] }[] = []
  for (const host of hosts) {
    const { routes, findings: ofRoutes } = checkRoutes(host)
    const { state, findings } = await checkHost(host, settings, routes.length > 0)
    // A file that does not parse fails more than one check.
    const news = ofRoutes.filter(
      ({ message }) => !findings.some((finding) => finding.message === message),
    )
    yield* about(HOST_TITLES[host.name], [...findings, ...news])
    checked.push({ state, routes })
  }
  return targetsOf(checked, model)
}

export async function* examine({
  url,
  model,
  apiKeyEnv,
}: ExamineOptions): AsyncGenerator<SubjectFinding> {
  if (url === undefined && apiKeyEnv !== undefined) {
    throw new GuardError(
      '--api-key-env needs --url.',
      "Without it, each server gets the key in its host's settings.",
    )
  }
  const named = url === undefined ? undefined : { ...endpointFor(url, apiKeyEnv), model, users: [] }
  const { settings, problems } = loadSettings()
  yield* about('Settings', checkSettings(settings, problems))
  const targets = named ? [named] : yield* examineHosts(settings, model)
  for (const target of targets) {
    const subject = `${target.model ?? 'The server'} at ${target.url}`
    for await (const finding of checkServer(target, settings)) yield { subject, ...finding }
  }
}
