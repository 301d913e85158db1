/**
 * Replaces a conversation file and takes that back. A backup lies beside the file, under a name that DSH ignores.
 * Its name holds the hashes of the file before and after, so no manifest can fall out of step with it.
 */
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { GuardError } from '../../../../plugin/errors.ts'
import { removeLeftovers, writeAtomically } from '../../../../plugin/files/atomic.ts'
import { removeFile } from '../../../../plugin/files/remove.ts'

const BACKUP_NAME = /^(.*)\.toolcall-guard-([0-9a-f]{16})-([0-9a-f]{16})\.bak$/

/** Throws if the file must not be written now. */
export type WriteGuard = (file: string) => void

interface Backup {
  path: string
  before: string
  after: string
}

const hashOf = (bytes: Buffer): string =>
  createHash('sha256').update(bytes).digest('hex').slice(0, 16)

function backupsOf(file: string): Backup[] {
  return readdirSync(dirname(file)).flatMap((name) => {
    const [, owner, before = '', after = ''] = BACKUP_NAME.exec(name) ?? []
    return owner === basename(file) ? { path: join(dirname(file), name), before, after } : []
  })
}

function replace(file: string, current: Buffer, next: Buffer, guard: WriteGuard): void {
  const beforeRename = (): void => {
    guard(file)
    // The size comes last because it takes no time, and DSH only appends.
    if (readFileSync(file).equals(current) && statSync(file).size === current.length) return
    throw new GuardError(
      'It changed while this command ran.',
      'Stop whatever writes to it and run the command again.',
    )
  }
  writeAtomically(file, next, { beforeRename })
  removeLeftovers(file)
}

/** Returns the backup's path. */
export function replaceWithBackup(
  file: string,
  original: Buffer,
  repaired: Buffer,
  guard: WriteGuard,
): string {
  guard(file)
  const backup = `${file}.toolcall-guard-${hashOf(original)}-${hashOf(repaired)}.bak`
  writeAtomically(backup, original, { like: file })
  try {
    replace(file, original, repaired, guard)
  } catch (error) {
    // A refusal comes before the rename. After any other failure the backup may be all that holds the original.
    if (error instanceof GuardError) removeFile(backup)
    throw error
  }
  return backup
}

export const hasBackup = (file: string): boolean => backupsOf(file).length > 0

/** Undoes the repair that produced `current`. Returns false if the file already is what it was before a repair. */
export function restoreBackup(file: string, current: Buffer, guard: WriteGuard): boolean {
  const backups = backupsOf(file)
  const hash = hashOf(current)
  const backup = backups.find(({ after }) => after === hash)
  if (!backup) {
    if (backups.some(({ before }) => before === hash)) return false
    throw new GuardError(
      'It has grown or changed since the repair, and undoing would lose that.',
      `The original is kept as ${backups.map(({ path }) => basename(path)).join(' and ')}.`,
    )
  }
  const original = readFileSync(backup.path)
  if (hashOf(original) !== backup.before) {
    throw new GuardError(
      `Its backup ${basename(backup.path)} is damaged.`,
      'Keep the repaired conversation.',
    )
  }
  guard(file)
  replace(file, current, original, guard)
  // A repair that was killed before its rename may have left a second copy.
  for (const { path, before } of backups) if (before === backup.before) removeFile(path)
  return true
}
