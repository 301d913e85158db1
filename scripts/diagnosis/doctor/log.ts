/** What the request log says of a host: whether its last request was refused, and how often replies needed help. */
import type { LogEntry } from '../../../plugin/guard/log.ts'
import { howToGetRoom } from '../../../plugin/guard/messages.ts'
import { withCommas } from '../../../plugin/text.ts'
import type { Host } from '../../hosts/host.ts'
import { changedAt } from '../../shared/config-files.ts'
import { type Finding, fail, warn } from '../../shared/finding.ts'
import { localTime } from '../../shared/terminal.ts'
import { loggedRequests } from '../request-log.ts'
import type { Route } from '../routes.ts'

const STEPS_WEIGHED = 100
const OFTEN = { steps: 3, share: 0.1 }

function checkLastRequest({ title }: Host, entry: LogEntry, routes: Route[]): Finding[] {
  const { model, time, report } = entry
  if (report?.outcome !== 'refused') return []
  const selected = routes.filter((route) => route.selected)
  const hasMovedOn =
    selected.every((route) => route.selected !== model) &&
    selected.some(({ file }) => changedAt(file) > Date.parse(time))
  if (hasMovedOn) return []
  const needed = report.after + report.reserve
  return [
    fail(
      'last-request',
      `${title}'s last request, on ${localTime(time)}, was refused: it needs about ${withCommas(needed)} tokens with room to reply, and ${model} has ${withCommas(report.window)}.`,
      `Shorten what the command "budget" lists and send it again, or ${howToGetRoom(entry, report.window, needed)}`,
    ),
  ]
}

/** `steps` are one model's, the newest first. */
function checkParser(steps: LogEntry[]): Finding[] {
  const counts = {
    'came as text': steps.filter(({ interventions }) => interventions?.rescued),
    'needed mending': steps.filter(({ interventions }) => interventions?.mended),
    'had to be asked for again': steps.filter(
      ({ interventions }) => interventions?.retries?.length,
    ),
  }
  const helped = new Set(Object.values(counts).flat()).size
  if (!steps[0] || helped < OFTEN.steps || helped < steps.length * OFTEN.share) return []
  const { model, server = 'the server' } = steps[0]
  const kinds = Object.entries(counts).flatMap(([kind, { length }]) =>
    length ? `${length} ${kind}` : [],
  )
  return [
    warn(
      'parser',
      `Of the last ${steps.length} replies of ${model} on ${server}, ${helped} could not run as they came: ${kinds.join(', ')}.`,
      `Update ${server}, and check that its tool-call parser and chat template are those for this model.`,
    ),
  ]
}

export function checkLog(host: Host, routes: Route[]): Finding[] {
  const entries: LogEntry[] = []
  for (const entry of loggedRequests()) {
    if (entry.host === host.profile.name) entries.push(entry)
    if (entries.length === STEPS_WEIGHED) break
  }
  const keyOf = ({ server, model }: LogEntry): string => `${server} ${model}`
  return [
    ...(entries[0] ? checkLastRequest(host, entries[0], routes) : []),
    ...[...new Set(entries.map(keyOf))].flatMap((key) =>
      checkParser(entries.filter((entry) => keyOf(entry) === key)),
    ),
  ]
}
