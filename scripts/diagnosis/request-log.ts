import { type LogEntry, logFile, olderLogFile } from '../../plugin/guard/log.ts'
import { parseObject } from '../../plugin/protocol/json.ts'
import { readText } from '../shared/config-files.ts'

/** A loop is ended before its request is measured or sent. */
const isUnsent = ({ report, interventions }: Partial<LogEntry>): boolean =>
  !report && interventions?.stopped === 'loop'

/** The newest first, leaving out titles, the ends of loops and any line that a crash tore. */
export function* loggedRequests(): Generator<LogEntry> {
  for (const file of [logFile(), olderLogFile()]) {
    for (const line of readText(file).split('\n').reverse()) {
      const entry = parseObject<LogEntry>(line)
      if (typeof entry?.model !== 'string' || (entry.report && !Array.isArray(entry.report.parts)))
        continue
      if (entry.report?.purpose !== 'title' && !isUnsent(entry)) yield entry as LogEntry
    }
  }
}

export function latestRequest(
  matches: (entry: LogEntry) => boolean = () => true,
): LogEntry | undefined {
  for (const entry of loggedRequests()) if (matches(entry)) return entry
  return undefined
}
