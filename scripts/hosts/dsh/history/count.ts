/** The quick look at a home that `doctor` and `setup` take. */
import { ownCommand } from '../../../../plugin/command.ts'
import { describeError, GuardError } from '../../../../plugin/errors.ts'
import { UnknownFormat } from './formats.ts'
import { type Row, readLog, rowsOf } from './log.ts'
import { currentDshHome, logsIn, sqliteRefusal, storesOf } from './store.ts'
import { survey } from './survey.ts'
import { NoZstd } from './zstd.ts'

export interface BrokenCount {
  broken: number
  /** False if some conversations were not checked. There may then be more broken ones. */
  complete: boolean
  /** Why, and what the user can do. Set whenever the count is not complete. */
  skipped?: { cause: string; next: string }
}

class OutOfTime extends Error {}

function* until(deadline: number, rows: Iterable<Row>): Generator<Row> {
  for (const row of rows) {
    if (performance.now() >= deadline) throw new OutOfTime()
    yield row
  }
}

/** `files` failed one by one, and `stores` as a whole. */
function explain(files: unknown[], stores: unknown[]): BrokenCount['skipped'] {
  const lookCloser = (): string => `Run "${ownCommand()} repair" to see.`
  const conversations = ({ length }: unknown[]): string =>
    length === 1 ? '1 conversation was' : `${length} conversations were`

  const compressed = files.filter((error) => error instanceof NoZstd)
  if (compressed[0]) {
    const { message, remedy } = compressed[0]
    return { cause: `${conversations(compressed)} not checked. ${message}`, next: remedy }
  }
  const unknown = files.filter((error) => error instanceof UnknownFormat)
  if (unknown[0]) {
    const versions = [...new Set(unknown.map(({ version }) => version))].join(', ')
    const cause = `${conversations(unknown)} not checked, being in an unknown format (version ${versions}).`
    return { cause, next: unknown[0].remedy }
  }
  if (files.some((error) => error instanceof OutOfTime))
    return { cause: 'There are too many conversations to check quickly.', next: lookCloser() }
  if (files.length) return { cause: `${conversations(files)} not readable.`, next: lookCloser() }
  const [store] = stores
  if (store instanceof GuardError) return { cause: store.message, next: store.remedy }
  return store ? { cause: `${describeError(store)}.`, next: lookCloser() } : undefined
}

/** Counts conversations with repeated or empty call IDs. Never throws, and stops after about `milliseconds`. */
export async function countBrokenConversations(
  home?: string,
  milliseconds = 2000,
): Promise<BrokenCount> {
  const deadline = performance.now() + milliseconds
  const failures = { files: [] as unknown[], stores: [] as unknown[] }
  let broken = 0

  function* files(): Generator<string> {
    try {
      const { folders, sqliteIn } = storesOf(home ?? currentDshHome())
      if (sqliteIn) failures.stores.push(sqliteRefusal(`${sqliteIn} selects DSH's SQLite back end`))
      for (const folder of folders) yield* logsIn(folder, (_, error) => failures.stores.push(error))
    } catch (error) {
      failures.stores.push(error)
    }
  }
  for (const file of files()) {
    try {
      if (survey(until(deadline, rowsOf(readLog(file)))).faultyIds.size > 0) broken++
    } catch (error) {
      failures.files.push(error)
      if (error instanceof OutOfTime) break
    }
  }
  const skipped = explain(failures.files, failures.stores)
  return { broken, complete: !skipped, ...(skipped && { skipped }) }
}
