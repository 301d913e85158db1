/**
 * Replaces a file in one step. The `atomically` package would not do: it installs signal handlers that end a host,
 * has no step before its rename, and takes a short write on a full disk for a whole one.
 */
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { removeFile } from './remove.ts'

const RENAME_ATTEMPTS = 10
const TEMPORARY = /^(.*)\.toolcall-guard\.(\d+)-[0-9a-f]{8}\.tmp$/

export interface AtomicOptions {
  /** The file whose mode and owner the new one gets. By default the one that is replaced. */
  like?: string
  /** Runs once the new content is on disk. It may throw to call the write off. */
  beforeRename?(): void
}

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? ''

function writeLike(model: fs.Stats | undefined, file: string, content: string | Uint8Array): void {
  const descriptor = fs.openSync(file, 'wx', model?.mode)
  try {
    fs.writeFileSync(descriptor, content)
    // Under sudo the file would otherwise become root's, and lock its owner out.
    if (model && fs.fstatSync(descriptor).uid !== model.uid)
      fs.fchownSync(descriptor, model.uid, model.gid)
    if (model) fs.fchmodSync(descriptor, model.mode)
    fs.fsyncSync(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

/** On Windows a virus scanner or another launch may hold the target for a moment. */
function rename(from: string, to: string, attempt = 1): void {
  try {
    fs.renameSync(from, to)
  } catch (error) {
    const isHeld =
      process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error))
    if (!isHeld || attempt === RENAME_ATTEMPTS) throw error
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20 * attempt)
    rename(from, to, attempt + 1)
  }
}

/** Makes a backup's name last before the file that it backs up is replaced. */
function syncFolder(folder: string): void {
  let descriptor: number | undefined
  try {
    descriptor = fs.openSync(folder, 'r')
    fs.fsyncSync(descriptor)
  } catch {
    // Windows and some network drives cannot sync a folder, and the file is in place by now.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor)
  }
}

/**
 * A kill leaves the old content or the new. A symbolic link stays, and its target is replaced.
 * A hard link is not written through, so pnpm's shared store stays as it is.
 */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { like, beforeRename }: AtomicOptions = {},
): void {
  const target = fs.existsSync(path) ? fs.realpathSync(path) : path
  const model = like ?? target
  const temporary = `${model}.toolcall-guard.${process.pid}-${crypto.randomUUID().slice(0, 8)}.tmp`
  fs.mkdirSync(dirname(target), { recursive: true })
  try {
    writeLike(fs.statSync(model, { throwIfNoEntry: false }), temporary, content)
    beforeRename?.()
    rename(temporary, target)
  } finally {
    removeFile(temporary)
  }
  syncFolder(dirname(target))
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

/** Deletes the temporary files that killed runs left beside `file`. */
export function removeLeftovers(file: string): void {
  const names = fs.existsSync(dirname(file)) ? fs.readdirSync(dirname(file)) : []
  for (const name of names) {
    const [, owner, pid] = TEMPORARY.exec(name) ?? []
    if (owner === basename(file) && !isRunning(Number(pid))) removeFile(join(dirname(file), name))
  }
}
