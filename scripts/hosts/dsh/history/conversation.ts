/** What `repair` does with one file. Any failure becomes that file's outcome, so that the others go on. */
import { realpathSync } from 'node:fs'
import { describeError, GuardError } from '../../../../plugin/errors.ts'
import { hasBackup, replaceWithBackup, restoreBackup, type WriteGuard } from './backup.ts'
import { traceCalls } from './calls.ts'
import { generationsOf, UnknownFormat } from './formats.ts'
import { whileLocked } from './lock.ts'
import { readLog, rowsOf } from './log.ts'
import { type Survey, survey } from './survey.ts'

export interface Outcome {
  file: string
  /** `broken` can be repaired. `refused`, `unreadable` and `unknown-format` come with a reason, and the file is as it was. */
  status: 'broken' | 'repaired' | 'restored' | 'refused' | 'unreadable' | 'unknown-format'
  id?: string
  title?: string
  date?: string
  faults?: { id: string; calls: number }[]
  backup?: string
  reason?: string
  /** The newer file that DSH reads in place of this one. */
  successor?: string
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
    const { successor } = generationsOf(file)
    if (successor) {
      known = { successor }
      throw new GuardError('Repairing it would change nothing.', 'Name its folder instead.')
    }
    const log = readLog(file)
    const found = survey(rowsOf(log))
    if (found.faultyIds.size === 0) return undefined
    known = describe(found)
    const calls = traceCalls(rowsOf(log), found.faultyIds)
    if (!guard) return { file, status: 'broken', ...known }
    const { renameCalls } = await import('./rename.ts')
    const { bytes } = renameCalls(log, calls)
    const target = realpathSync(file)
    const backup = whileLocked(target, () => replaceWithBackup(target, log.bytes, bytes, guard))
    return { file, status: 'repaired', ...known, backup }
  } catch (error) {
    const unread = error instanceof UnknownFormat ? 'unknown-format' : 'unreadable'
    return { file, status: known ? 'refused' : unread, ...known, reason: describeError(error) }
  }
}

/** Returns nothing if there is no repair to undo. */
export function undoRepair(file: string, guard: WriteGuard): Outcome | undefined {
  let known: Partial<Outcome> | undefined
  try {
    const target = realpathSync(file)
    if (!hasBackup(target)) return undefined
    const log = readLog(target)
    known = { ...describe(survey(rowsOf(log))), successor: generationsOf(file).successor }
    const isRestored = whileLocked(target, () => restoreBackup(target, log.bytes, guard))
    return isRestored ? { file, status: 'restored', ...known } : undefined
  } catch (error) {
    return { file, status: 'refused', ...known, reason: describeError(error) }
  }
}
