/**
 * Replaces a conversation file and takes that back. A backup lies beside the file, where DSH looks at two names only.
 * Its name holds the hashes of the file before and after, so no manifest can fall out of step with it.
 */
import { createHash } from 'node:crypto'
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { GuardError } from '../../../../plugin/errors.ts'

/** Throws if the file must not be written now. */
export type WriteGuard = (file: string) => void

interface Backup {
  path: string
  before: string
  after: string
}

const hashOf = (bytes: Buffer): string =>
  createHash('sha256').update(bytes).digest('hex').slice(0, 16)

/** This tool's files beside `file` whose names end in `ending`, with the groups that it captures. */
function companionsOf(file: string, ending: RegExp): [path: string, ...groups: string[]][] {
  const stem = `${basename(file)}.toolcall-guard-`
  return readdirSync(dirname(file)).flatMap((name) => {
    const match = name.startsWith(stem) && ending.exec(name.slice(stem.length))
    return match ? [[join(dirname(file), name), ...match.slice(1)]] : []
  })
}

function backupsOf(file: string): Backup[] {
  const found = companionsOf(file, /^([0-9a-f]{16})-([0-9a-f]{16})\.bak$/)
  return found.map(([path, before = '', after = '']) => ({ path, before, after }))
}

function writeLike(original: Stats, path: string, bytes: Buffer): void {
  const descriptor = openSync(path, 'wx', 0o600)
  try {
    writeFileSync(descriptor, bytes)
    // Under sudo the file would otherwise become root's, and DSH could not open it.
    if (fstatSync(descriptor).uid !== original.uid)
      fchownSync(descriptor, original.uid, original.gid)
    fchmodSync(descriptor, original.mode)
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
  if (!readFileSync(path).equals(bytes))
    throw new GuardError(`${path} read back wrong.`, 'Check the disk.')
}

function syncFolder(folder: string): void {
  if (process.platform === 'win32') return
  const descriptor = openSync(folder, 'r')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

/** `atomically` has no step between its write and its rename, and that is where `lastCheck` has to run. */
function publish(target: string, bytes: Buffer, beside: string, lastCheck?: () => void): void {
  const temporary = `${beside}.toolcall-guard-${crypto.randomUUID()}.tmp`
  try {
    writeLike(statSync(beside), temporary, bytes)
    lastCheck?.()
    renameSync(temporary, target)
  } finally {
    rmSync(temporary, { force: true })
  }
  syncFolder(dirname(target))
}

function replace(file: string, current: Buffer, next: Buffer, guard: WriteGuard): void {
  publish(file, next, file, () => {
    guard(file)
    // The size comes last because it takes no time, and DSH only appends.
    if (readFileSync(file).equals(current) && statSync(file).size === current.length) return
    throw new GuardError(
      'It changed while this command ran.',
      'Stop whatever writes to it and run the command again.',
    )
  })
  for (const [leftByAKill] of companionsOf(file, /^[0-9a-f-]{36}\.tmp$/))
    rmSync(leftByAKill, { force: true })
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
  publish(backup, original, file)
  try {
    replace(file, original, repaired, guard)
  } catch (error) {
    // A refusal comes before the rename. After any other failure the backup may be all that holds the original.
    if (error instanceof GuardError) rmSync(backup)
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
  for (const { path, before } of backups) if (before === backup.before) rmSync(path)
  return true
}
