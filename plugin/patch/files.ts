/** Reads and replaces the adapter, and says what to do when that fails. */
import { isUtf8 } from 'node:buffer'
import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { ownCommand } from '../command.ts'
import { describeError, GuardError } from '../errors.ts'
import { writeAtomically } from '../files/atomic.ts'

/** Real adapters are under 100 KB. */
const LARGEST_ADAPTER = 2 * 1024 * 1024

const checkPath = (): string =>
  `Give the path of pi-ai's openai-completions.js. To list those found, run: ${ownCommand()} status`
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
      codeOf(error) === 'EACCES' ? GET_ACCESS : checkPath(),
    )
  }
  if (!bytes) throw new GuardError('The adapter is not a file of at most 2 MiB.', checkPath())
  if (!isUtf8(bytes))
    throw new GuardError(
      'The adapter is not UTF-8 text.',
      'Save it as UTF-8, or reinstall the host.',
    )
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

/** Puts `text` at `target` in one step, with the adapter's mode and owner. `beforeRename` may throw to call it off. */
export function writeBeside(
  adapter: string,
  target: string,
  text: string,
  beforeRename?: () => void,
): void {
  try {
    writeAtomically(target, text, { like: adapter, beforeRename })
  } catch (error) {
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
