import { readFileSync, statSync } from 'node:fs'
import { type LogEntry, logFile } from '../../guard/log.ts'
import { parseObject } from '../../protocol/json.ts'

/** Gives the window of a model's last logged request, for the sidebar of a conversation that is only reopened. */
export function loggedWindows(): (model: string) => number | undefined {
  const lines = statSync(logFile(), { throwIfNoEntry: false })?.isFile()
    ? readFileSync(logFile(), 'utf8').split('\n')
    : []
  return (model) => {
    const field = `"model":${JSON.stringify(model)}`
    const line = lines.findLast((line) => line.includes(field))
    return line ? parseObject<LogEntry>(line)?.report?.window : undefined
  }
}
