/** `toolcall-guard status`: where each host stands. It asks no server. */
import { ownCommand } from '../../plugin/command.ts'
import { describeError } from '../../plugin/errors.ts'
import type { LogEntry } from '../../plugin/guard/log.ts'
import { liveLine } from '../../plugin/guard/status.ts'
import { latestRequest } from '../diagnosis/request-log.ts'
import type { CommandOptions, Host, Registration, StatusReport } from '../hosts/host.ts'
import { findHosts, HOSTS, ownerOfOption } from '../hosts/index.ts'
import { activitiesOf } from '../hosts/release.ts'
import { localTime, print, printJson } from '../shared/terminal.ts'

interface Standing {
  name: string
  found: boolean
  version: string | null
  registrations: Pick<Registration, 'route' | 'file'>[]
  /** Why the registrations cannot be read. */
  problem: string | null
  loadedAt: string | null
  guardedAt: string | null
  latest: LogEntry | null
}

const ROUTES: Record<Registration['route'], string> = {
  setup: 'by set-up',
  'plugin manager': 'by its plugin manager',
  config: 'by an entry',
}

function registrationsOf(host: Host): Pick<Standing, 'registrations' | 'problem'> {
  try {
    const registrations = host.registrations().map(({ route, file }) => ({ route, file }))
    return { registrations, problem: null }
  } catch (error) {
    process.exitCode = 1
    return { registrations: [], problem: describeError(error) }
  }
}

function standingOf(host: Host): Standing {
  const version = host.findVersion()
  const records = activitiesOf(host, version)
  return {
    name: host.name,
    found: version !== undefined || findHosts([host]).length > 0,
    version: version ?? null,
    ...registrationsOf(host),
    loadedAt: records[0]?.loadedAt ?? null,
    guardedAt: records.find((record) => record.guardedAt)?.guardedAt ?? null,
    latest: latestRequest((entry) => entry.host === host.profile.name) ?? null,
  }
}

function detailsOf({
  name,
  registrations,
  problem,
  loadedAt,
  guardedAt,
  latest,
}: Standing): string[] {
  if (problem) return [problem]
  if (!registrations.length)
    return [`Not registered. To install the plugin, run: ${ownCommand()} setup --host ${name}`]
  const guarded = guardedAt
    ? `last guarded a request ${localTime(guardedAt)}`
    : 'has guarded no request'
  return [
    ...registrations.map(({ route, file }) => `Registered ${ROUTES[route]} in ${file}`),
    loadedAt
      ? `Last loaded ${localTime(loadedAt)}; ${guarded}.`
      : 'Not loaded yet by this version.',
    ...(latest ? [`Last request to ${latest.model}: ${liveLine(latest)}`] : []),
  ]
}

function linesOf({ title }: Host, standing: Standing, more: string[] = []): string[] {
  if (!standing.found) return [`${title}: not found`]
  const heading = `${title} ${standing.version ?? 'of unknown version'}`
  return [heading, ...[...detailsOf(standing), ...more].map((line) => `  ${line}`)]
}

function reportOfAll(options: CommandOptions): StatusReport {
  const reports = HOSTS.map((host) => ({
    host,
    standing: standingOf(host),
    own: host.status?.(options),
  }))
  const hosts = reports.map(({ standing }) => standing)
  return {
    lines: reports.flatMap(({ host, standing, own }) => linesOf(host, standing, own?.lines)),
    fields: Object.assign({ hosts }, ...reports.map(({ own }) => own?.fields)),
  }
}

export function status(options: CommandOptions): void {
  const { lines, fields } =
    ownerOfOption('status', options)?.host.status?.(options) ?? reportOfAll(options)
  if (options.json) printJson(fields)
  else print(...lines)
}
