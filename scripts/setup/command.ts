/** Makes `toolcall-guard` a command that outlives the clone. PATH and shell profiles are never edited. */
import { chmodSync, lstatSync, readlinkSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join, relative } from 'node:path'
import { readText } from '../shared/config-files.ts'
import { installedCopy, PACKAGE } from '../shared/locations.ts'
import { allOnPath } from '../shared/programs.ts'
import type { Receipt } from '../shared/receipt.ts'

const WINDOWS = process.platform === 'win32'
const commandFile = (): string =>
  join(homedir(), '.local', 'bin', WINDOWS ? `${PACKAGE}.cmd` : PACKAGE)
/** On Windows, a search of PATH gives the ending in the case that PATHEXT has. */
const isCommandFile = (path: string | undefined): boolean =>
  path !== undefined && relative(path, commandFile()) === ''
const cliFile = (): string => join(installedCopy(), 'dist', 'cli.js')

/** cmd reads scripts in the console's code page, so a relative path keeps a Chinese user name out of this one. */
function batchScript(): string {
  const path = relative(dirname(commandFile()), cliFile())
  // Ending on this line lets --uninstall delete the script while it runs.
  return `@node "${isAbsolute(path) ? '' : '%~dp0'}${path.replaceAll('%', '%%')}" %* & call exit /b %%errorlevel%%\r\n`
}

const shellScript = (): string =>
  `#!/bin/sh\nexec node '${cliFile().replaceAll("'", "'\\''")}' "$@"\n`

const script = (): string => (WINDOWS ? batchScript() : shellScript())

/** Windows needs a script, and so does a drive that has no links. */
function link(file: string): boolean {
  try {
    if (!WINDOWS) symlinkSync(cliFile(), file)
    return !WINDOWS
  } catch {
    return false
  }
}

function owner(): 'nobody' | 'setup' | 'other' {
  const stats = lstatSync(commandFile(), { throwIfNoEntry: false })
  if (!stats) return 'nobody'
  const ours = stats.isSymbolicLink()
    ? readlinkSync(commandFile()) === cliFile()
    : readText(commandFile()) === script()
  return ours ? 'setup' : 'other'
}

/** npx's folder is on PATH for this run only. */
const lastingCommand = (): string | undefined =>
  allOnPath(PACKAGE).find((file) => !file.includes('node_modules'))

/** Returns how the user runs the command. */
export function installCommand(receipt: Receipt): string {
  const file = commandFile()
  chmodSync(cliFile(), 0o755)
  const onPath = lastingCommand()
  // A link must not hide a global install, which npm upgrades.
  if (onPath && !isCommandFile(onPath)) return onPath
  if (owner() === 'other') return `node "${cliFile()}" (another program holds ${file})`
  if (owner() === 'nobody') {
    receipt.createFolder(dirname(file))
    if (!link(file)) writeFileSync(file, script(), { mode: 0o755 })
  }
  const advice = isCommandFile(lastingCommand())
    ? ''
    : ` (add ${dirname(file)} to PATH to run it by name)`
  return file + advice
}

export function removeCommand(): void {
  if (owner() === 'setup') unlinkSync(commandFile())
}
