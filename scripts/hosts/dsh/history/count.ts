/** The quick look at a home that `doctor` and `setup` take. */
import { type Row, readLog, rowsOf } from './log.ts'
import { currentDshHome, logsIn, storesOf } from './store.ts'
import { survey } from './survey.ts'

export interface BrokenCount {
  broken: number
  /** False if time ran out or something could not be read, as with zstd on Node 20. There may then be more. */
  complete: boolean
}

function* until(deadline: number, rows: Iterable<Row>): Generator<Row> {
  for (const row of rows) {
    if (performance.now() >= deadline) throw new Error('Out of time.')
    yield row
  }
}

/** Counts conversations with repeated or empty call IDs. Never throws, and stops after about `milliseconds`. */
export async function countBrokenConversations(
  home?: string,
  milliseconds = 2000,
): Promise<BrokenCount> {
  const deadline = performance.now() + milliseconds
  const count: BrokenCount = { broken: 0, complete: true }
  const missed = (): void => {
    count.complete = false
  }
  try {
    const { folders, sqliteIn } = storesOf(home ?? currentDshHome())
    if (sqliteIn) missed()
    for (const folder of folders) {
      for (const file of logsIn(folder, missed)) {
        if (performance.now() >= deadline) return { ...count, complete: false }
        try {
          if (survey(until(deadline, rowsOf(readLog(file)))).faultyIds.size > 0) count.broken++
        } catch {
          missed()
        }
      }
    }
  } catch {
    missed()
  }
  return count
}
