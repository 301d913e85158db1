/** Runs every check, and gives each finding as soon as it is known. */
import { loadSettings, type Settings } from '../../../plugin/config.ts'
import { GuardError } from '../../../plugin/errors.ts'
import { settingsFile } from '../../../plugin/paths.ts'
import { findHosts, HOSTS } from '../../hosts/index.ts'
import { titlesOf } from '../../hosts/registry.ts'
import { type Finding, fail, runOwn, warn } from '../../shared/finding.ts'
import { endpointFor, type Route, type ServerOptions } from '../routes.ts'
import { checkHost, type HostState } from './hosts.ts'
import { checkServer } from './server.ts'
import { type Target, targetsOf } from './target.ts'

export interface ExamineOptions extends ServerOptions {
  model?: string
}

/** `subject` is a host's name, "Settings", or a model and its server. */
export type SubjectFinding = Finding & { subject: string }

function checkSettings(settings: Settings, problems: string[]): Finding[] {
  const off = (['repair', 'budget'] as const).filter((name) => !settings[name])
  return [
    ...problems.map((problem) =>
      fail('settings', problem, 'Restart the host once the file is correct.'),
    ),
    ...off.map((name) =>
      warn('settings', `"${name}" is off.`, `To turn it on, remove it from ${settingsFile()}.`),
    ),
  ]
}

const about = (subject: string, findings: Finding[]): SubjectFinding[] =>
  findings.map((finding) => ({ subject, ...finding }))

async function* examineHosts(
  settings: Settings,
  model: string | undefined,
): AsyncGenerator<SubjectFinding, Target[]> {
  const hosts = findHosts()
  if (!hosts.length) {
    const message = `Found no ${titlesOf(HOSTS, 'or')} on PATH, and no settings of one.`
    const next = `Install one. To check a server alone, ${runOwn('doctor --url URL --model NAME')}`
    yield { subject: 'Hosts', ...fail('host', message, next) }
  }
  const checked: { state: HostState; routes: Route[] }[] = []
  for (const host of hosts) {
    const { findings, ...result } = await checkHost(host, settings)
    yield* about(host.title, findings)
    checked.push(result)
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
