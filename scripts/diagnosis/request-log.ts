import { type LogEntry, logFile, olderLogFile } from '../../plugin/guard/log.ts'
import { parseObject } from '../../plugin/protocol/json.ts'
import { readText } from '../setup/config-files.ts'

/** The newest logged request that `matches`, leaving out those for titles and any line that a crash tore. */
export function latestRequest(
  matches: (entry: LogEntry) => boolean = () => true,
): LogEntry | undefined {
  for (const file of [logFile(), olderLogFile()]) {
    for (const line of readText(file).split('\n').reverse()) {
      const entry = parseObject<LogEntry>(line)
      if (typeof entry?.model !== 'string' || (entry.report && !Array.isArray(entry.report.parts)))
        continue
      if (entry.report?.purpose !== 'title' && matches(entry as LogEntry)) return entry as LogEntry
    }
  }
  return undefined
}
