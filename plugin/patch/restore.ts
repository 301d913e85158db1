/** Takes our patch out of one adapter. The original comes from the patched text itself, never from a stale backup. */
import { realpathSync } from 'node:fs'
import { removeLeftovers } from '../files/atomic.ts'
import { removeFile } from '../files/remove.ts'
import { backupOf, isWritable, readText, replaceAdapter, requireWritable } from './files.ts'
import { inspect } from './inspect.ts'
import { RUNTIME_NAME } from './stamp.ts'

/** Returns false if there was no patch of ours. Throws a GuardError, with the adapter unchanged, if it cannot. */
export function restoreAdapter(path: string): boolean {
  const text = readText(path)
  const file = realpathSync(path)
  const found = inspect(file, text)
  const isOurs = text.includes(RUNTIME_NAME)
  if ('problem' in found) {
    if (isOurs) throw found.problem
    // The backup stays: it may be the only good copy.
    return false
  }
  if (isOurs) {
    requireWritable(file)
    replaceAdapter(file, text, found.original)
  }
  if (isWritable(file)) {
    removeLeftovers(file)
    removeFile(backupOf(file))
  }
  return isOurs
}
