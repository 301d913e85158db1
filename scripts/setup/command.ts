/** Makes `toolcall-guard` a command that outlives the clone. PATH and shell profiles are never edited. */
import { chmodSync, lstatSync, readlinkSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join, relative } from 'node:path'
import { readText } from './config-files.ts'
import { findOnPath } from './hosts.ts'
import { installedCopy, PACKAGE } from './locations.ts'
import type { Receipt } from './receipt.ts'

const WINDOWS = process.platform === 'win32'
const commandFile = (): string =>
  join(homedir(), '.local', 'bin', WINDOWS ? `${PACKAGE}.cmd` : PACKAGE)
const cliFile = (): string => join(installedCopy(), 'dist', 'cli.js')

/** cmd reads scripts in the console's code page, so a relative path keeps a Chinese user name out of this one. */
function batchScript(): string {
  const path = relative(dirname(commandFile()), cliFile())
  // Ending on this line lets --uninstall delete the script while it runs.
  return `@node "${isAbsolute(path) ? '' : '%~dp0'}${path.replaceAll('%', '%%')}" %* & call exit /b %%errorlevel%%\r\n`
}

function owner(): 'nobody' | 'setup' | 'other' {
  const stats = lstatSync(commandFile(), { throwIfNoEntry: false })
  if (!stats) return 'nobody'
  const ours = stats.isSymbolicLink()
    ? readlinkSync(commandFile()) === cliFile()
    : readText(commandFile()) === batchScript()
  return ours ? 'setup' : 'other'
}

/** Returns how the user runs the command. */
export function installCommand(receipt: Receipt): string {
  const file = commandFile()
  const onPath = findOnPath(PACKAGE)
  // A link must not hide a global install, which npm upgrades. npx's folder is on PATH for this run only.
  if (onPath && onPath !== file && !onPath.includes('node_modules')) return onPath
  if (owner() === 'other') return `node "${cliFile()}" (another program holds ${file})`
  chmodSync(cliFile(), 0o755)
  if (owner() === 'nobody') {
    receipt.createFolder(dirname(file))
    if (WINDOWS) writeFileSync(file, batchScript())
    else symlinkSync(cliFile(), file)
  }
  const advice =
    findOnPath(PACKAGE) === file ? '' : ` (add ${dirname(file)} to PATH to run it by name)`
  return file + advice
}

export function removeCommand(): void {
  if (owner() === 'setup') unlinkSync(commandFile())
}
