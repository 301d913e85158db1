/**
 * Sets the plugin's own records against the host's conversations. Only a reply that the host stored
 * proves that the plugin had work to do; a start or a `--version` does not.
 */
import { ownCommand } from '../../../plugin/command.ts'
import { describeError, GuardError } from '../../../plugin/errors.ts'
import type { Activity } from '../../../plugin/guard/activity.ts'
import type { Host, Registration } from '../../hosts/host.ts'
import { activitiesOf } from '../../hosts/release.ts'
import { changedAt } from '../../shared/config-files.ts'
import { type Finding, fail, pass, runOwn, skip, warn } from '../../shared/finding.ts'
import { isAtLeast } from '../../shared/programs.ts'
import { localTime } from '../../shared/terminal.ts'
import type { Route } from '../routes.ts'

/** The first with both zstd and SQLite. */
const NODE_WITH_READERS = '22.15.0'

const latest = (times: (string | undefined)[]): number =>
  Math.max(0, ...times.map((time) => Date.parse(time ?? '') || 0))

const lastChange = (entries: { file: string }[]): number =>
  Math.max(0, ...entries.map(({ file }) => changedAt(file)))

function missedRequest(host: Host, hasLoaded: boolean): Finding {
  const { title, name, advice } = host
  const cause = `${title} has asked a self-hosted model since set-up, but the plugin`
  const otherwise = `If it fails again, this ${title} needs a newer toolcall-guard: get it, and`
  const setUp = runOwn(`setup --host ${name}`)
  return hasLoaded
    ? fail(
        'activity',
        `${cause}, though it loaded, did not see the request.`,
        `Check that no run had the plugin off, and send another message. ${otherwise} ${setUp}`,
      )
    : fail(
        'activity',
        `${cause} did not load.`,
        `If ${title} is running, ${advice.restart}. Then send a message. ${otherwise} ${setUp}`,
      )
}

/** For a provider that the settings do not show, such as one from the host's catalog. */
function checkUnguarded({ title, advice }: Host, records: Activity[], since: number): Finding[] {
  const request = records
    .map(({ unguarded }) => unguarded)
    .find((found) => latest([found?.at]) > since)
  if (!request) return []
  return [
    fail(
      'route',
      `${title}'s last request to a self-hosted server went to ${request.path}, where the plugin repairs and fits nothing.`,
      `Use a provider with ${advice.guardedApi} and a URL that ends in /v1.`,
    ),
  ]
}

/** The host's conversations have changed since the plugin last worked, but cannot be read. */
function unreadable({ title }: Host, error: unknown, hasLoaded: boolean): Finding {
  const { message, remedy } =
    error instanceof GuardError ? error : { message: `${describeError(error)}.`, remedy: undefined }
  const next = isAtLeast(process.versions.node, NODE_WITH_READERS)
    ? remedy
    : `To check with a newer Node, run: npx --yes --package node@24 ${ownCommand()} doctor`
  if (hasLoaded)
    return skip(
      'activity',
      `Whether the plugin sees every request was not checked. ${message}`,
      next,
    )
  return warn(
    'activity',
    `${title} seems to have run since set-up, but the plugin has not loaded. ${message}`,
    next ?? `Send a message in ${title}, and run this again.`,
  )
}

function checkRequests(
  host: Host,
  providers: string[],
  { registered, loaded, guarded }: Record<'registered' | 'loaded' | 'guarded', number>,
): Finding {
  try {
    if (providers.length && host.hasAskedSince(Math.max(registered, guarded), providers))
      return missedRequest(host, loaded > registered)
  } catch (error) {
    return unreadable(host, error, loaded > registered)
  }
  return guarded > registered
    ? pass('activity', `The plugin last guarded a request on ${localTime(guarded)}.`)
    : skip(
        'activity',
        `${host.title} has asked no self-hosted model since set-up, so the plugin is untried.`,
      )
}

export function checkActivity(
  host: Host,
  version: string | undefined,
  registrations: Registration[],
  routes: Route[],
): Finding[] {
  const records = activitiesOf(host)
  const times = {
    registered: lastChange(registrations),
    loaded: latest(activitiesOf(host, version).map(({ loadedAt }) => loadedAt)),
    guarded: latest(records.map(({ guardedAt }) => guardedAt)),
  }
  const providers = routes.filter(({ unguarded }) => !unguarded).map(({ provider }) => provider)
  const isExplained = providers.length < routes.length
  return [
    checkRequests(host, providers, times),
    ...(isExplained
      ? []
      : checkUnguarded(
          host,
          records,
          Math.max(times.registered, times.guarded, lastChange(routes)),
        )),
  ]
}
