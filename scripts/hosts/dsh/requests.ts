/** Tells from DSH's conversations whether it has asked a model. */
import { changedAt } from '../../shared/config-files.ts'
import { readLog, rowsOf } from './history/log.ts'
import { currentDshHome, logsIn, storesOf } from './history/store.ts'

function hasAskedIn(file: string, since: number, providers: string[]): boolean {
  let stepStart = 0
  for (const { type, time = 0, data } of rowsOf(readLog(file))) {
    if (type === 'step/start') stepStart = time
    const isReply =
      type === 'assistant/message' && providers.includes(data?.message?.source?.provider)
    if (isReply && stepStart > since) return true
  }
  return false
}

export function hasDshAskedSince(since: number, providers: string[]): boolean {
  const recent = storesOf(currentDshHome())
    .folders.flatMap((folder) => [...logsIn(folder, () => {})])
    .filter((file) => changedAt(file) > since)
  return recent.some((file) => hasAskedIn(file, since, providers))
}
