/**
 * Reads and replaces the adapter. This runs inside DSH, which rules out `atomically`: that installs signal handlers
 * that end the process, and takes a short write on a full disk for a whole one.
 */
import { isUtf8 } from 'node:buffer'
import { randomBytes } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { describeError, GuardError } from '../errors.ts'

/** Real adapters are under 100 KB. */
const LARGEST_ADAPTER = 2 * 1024 * 1024
const RENAME_ATTEMPTS = 10

const CHECK_PATH =
  'Give the path of pi-ai\'s openai-completions.js; "toolcall-guard status" lists those it finds.'
const GET_ACCESS =
  "Run the command as the owner of the install: with sudo, or in an administrator's terminal."

export const backupOf = (file: string): string => `${file}.toolcall-guard.bak`

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? ''

/** Refuses whatever would not be written back byte for byte. */
export function readText(file: string): string {
  let bytes: Buffer | undefined
  try {
    const stats = fs.statSync(file)
    if (stats.isFile() && stats.size <= LARGEST_ADAPTER) bytes = fs.readFileSync(file)
  } catch (error) {
    throw new GuardError(
      `Cannot read the adapter: ${describeError(error)}.`,
      codeOf(error) === 'EACCES' ? GET_ACCESS : CHECK_PATH,
    )
  }
  if (!bytes) throw new GuardError('The adapter is not a file of at most 2 MiB.', CHECK_PATH)
  if (!isUtf8(bytes))
    throw new GuardError('The adapter is not UTF-8 text.', 'Save it as UTF-8, or reinstall DSH.')
  return bytes.toString()
}

/** A rename needs only the folder, but a file that was made read-only is meant to stay as it is. */
export function isWritable(file: string): boolean {
  try {
    const real = fs.realpathSync(file)
    for (const path of [real, dirname(real)]) fs.accessSync(path, fs.constants.W_OK)
    return true
  } catch {
    return false
  }
}

export function requireWritable(file: string): void {
  if (!isWritable(file)) throw new GuardError('The adapter is read-only.', GET_ACCESS)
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

function writeLike(model: fs.Stats, file: string, text: string): void {
  const descriptor = fs.openSync(file, 'wx')
  try {
    fs.writeFileSync(descriptor, text)
    // Only root may give a file away, and it must, or "sudo" would lock the owner out.
    if (process.getuid?.() === 0 && model.uid !== 0) fs.fchownSync(descriptor, model.uid, model.gid)
    fs.fchmodSync(descriptor, model.mode)
    fs.fsyncSync(descriptor)
  } finally {
    fs.closeSync(descriptor)
  }
}

/**
 * Puts `text` at `target` in one step, with the adapter's mode and owner. A rename never writes through a hard link,
 * so pnpm's shared store stays as it is. `beforeRename` may throw to call it off.
 */
export function writeBeside(
  adapter: string,
  target: string,
  text: string,
  beforeRename?: () => void,
): void {
  const temporary = `${adapter}.toolcall-guard.${process.pid}-${randomBytes(4).toString('hex')}.tmp`
  try {
    writeLike(fs.statSync(adapter), temporary, text)
    beforeRename?.()
    rename(temporary, target)
  } catch (error) {
    fs.rmSync(temporary, { force: true })
    if (error instanceof GuardError) throw error
    const remedy = ['EACCES', 'EPERM', 'EROFS'].includes(codeOf(error))
      ? GET_ACCESS
      : 'Check that the disk has free space, and try again.'
    throw new GuardError(
      `Cannot write beside the adapter (${codeOf(error) || describeError(error)}), so it is unchanged.`,
      remedy,
    )
  }
}

/** Replaces the adapter unless something else, such as an upgrade, has changed it since it was read. */
export function replaceAdapter(adapter: string, before: string, after: string): void {
  writeBeside(adapter, adapter, after, () => {
    if (![before, after].includes(readText(adapter))) {
      throw new GuardError(
        'Another program changed the adapter just now.',
        'Let it finish, and try again.',
      )
    }
  })
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

/** Deletes the temporary files of runs that were killed. */
export function removeLeftovers(adapter: string): void {
  for (const name of fs.readdirSync(dirname(adapter))) {
    const [, owner, pid] = /^(.*)\.toolcall-guard\.(\d+)-[0-9a-f]{8}\.tmp$/.exec(name) ?? []
    if (owner === basename(adapter) && !isRunning(Number(pid)))
      fs.rmSync(join(dirname(adapter), name), { force: true })
  }
}
