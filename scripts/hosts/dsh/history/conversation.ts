/** What `repair` does with one file. Any failure becomes that file's outcome, so that the others go on. */
import { realpathSync } from 'node:fs'
import { describeError } from '../../../../plugin/errors.ts'
import { hasBackup, replaceWithBackup, restoreBackup, type WriteGuard } from './backup.ts'
import { traceCalls } from './calls.ts'
import { readLog, rowsOf } from './log.ts'
import { type Survey, survey } from './survey.ts'

export interface Outcome {
  file: string
  /** `broken` can be repaired. `refused` and `unreadable` come with a reason, and the file is as it was. */
  status: 'broken' | 'repaired' | 'restored' | 'refused' | 'unreadable'
  id?: string
  title?: string
  date?: string
  faults?: { id: string; calls: number }[]
  backup?: string
  reason?: string
}

function describe({ id, title, time, faultyIds }: Survey): Partial<Outcome> {
  const faults = [...faultyIds].map(([id, calls]) => ({ id, calls }))
  return { id, title, date: new Date(time ?? Number.NaN).toJSON() ?? undefined, faults }
}

/** Writes only if there is a `guard`. Returns nothing for a healthy conversation. */
export async function repairConversation(
  file: string,
  guard?: WriteGuard,
): Promise<Outcome | undefined> {
  let known: Partial<Outcome> | undefined
  try {
    const log = readLog(file)
    const found = survey(rowsOf(log))
    if (found.faultyIds.size === 0) return undefined
    known = describe(found)
    const calls = traceCalls(rowsOf(log), found.faultyIds)
    if (!guard) return { file, status: 'broken', ...known }
    const { renameCalls } = await import('./rename.ts')
    const backup = replaceWithBackup(
      realpathSync(file),
      log.bytes,
      renameCalls(log, calls).bytes,
      guard,
    )
    return { file, status: 'repaired', ...known, backup }
  } catch (error) {
    return {
      file,
      status: known ? 'refused' : 'unreadable',
      ...known,
      reason: describeError(error),
    }
  }
}

/** Returns nothing if there is no repair to undo. */
export function undoRepair(file: string, guard: WriteGuard): Outcome | undefined {
  let known: Partial<Outcome> | undefined
  try {
    const target = realpathSync(file)
    if (!hasBackup(target)) return undefined
    const log = readLog(target)
    known = describe(survey(rowsOf(log)))
    return restoreBackup(target, log.bytes, guard)
      ? { file, status: 'restored', ...known }
      : undefined
  } catch (error) {
    return { file, status: 'refused', ...known, reason: describeError(error) }
  }
}
