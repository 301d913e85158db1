/** Lists running DSH processes and, as far as each system tells, their homes. DSH keeps no PID file, and 0.1.0 no lock. */
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { homeNamedBy } from './store.ts'

export interface DshProcess {
  pid: number
  uid?: number
  /** Absent if the system does not tell. */
  home?: string
}

export type Run = (program: string, args: string[]) => string

/** A shell or an editor may have the same words on its command line, and another environment. */
const RUNTIME = /(?:^|[\\/"])(?:node(?:js)?[\d.-]*|bun|deno)(?:\.exe)?"?\s/i
/** `dsh`, or the `bin.js` behind it. */
const ENTRY = /[\s\\/"](?:dsh|bin\.[jt]s)"?(?=\s)/
/** The single executable is its own runtime and entry. */
const EXECUTABLE = /(?:^|[\\/"])deepseek-harness-sdk-runtime[\w-]*(?:\.exe)?"?\s/
/** The two ways to boot a profile. */
const BOOT = /\s"?(?:--profile|web)(?:["=\s]|$)/

export function isDshCommand(command: string): boolean {
  let rest = command
  for (const part of EXECUTABLE.test(command) ? [EXECUTABLE, BOOT] : [RUNTIME, ENTRY, BOOT]) {
    const match = part.exec(rest)
    if (!match) return false
    rest = rest.slice(match.index + match[0].length - 1)
  }
  return true
}

const runProgram: Run = (program, args) =>
  execFileSync(program, args, {
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: 60_000,
    maxBuffer: 2 ** 28,
  })

function homeIn(env: NodeJS.ProcessEnv): string | undefined {
  const needsUserHome = !env.DSH_HOME?.trim() || env.DSH_HOME.startsWith('~')
  return needsUserHome && !env.HOME ? undefined : homeNamedBy(env, env.HOME ?? '')
}

function variablesOf(assignments: string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(assignments.map((assignment) => assignment.split(/=(.*)/s, 2)))
}

function fromProc(pid: number): DshProcess[] {
  const folder = `/proc/${pid}`
  const read = (name: string): string[] => readFileSync(`${folder}/${name}`, 'utf8').split('\0')
  let found: DshProcess | undefined
  try {
    // Only the first word may name the runtime: `sh -c '/bin/node dsh web'` is not DSH.
    const words = read('cmdline')
    const isProgram = [RUNTIME, EXECUTABLE].some((name) => name.test(`${words[0]} `))
    if (!isProgram || !isDshCommand(words.join(' '))) return []
    found = { pid, uid: statSync(folder).uid }
    const home = homeIn(variablesOf(read('environ')))
    // Through the process's own root, a home that is mounted into a container is found too.
    if (home) found.home = `${folder}/root${resolve(readlinkSync(`${folder}/cwd`), home)}`
    // A process that is exiting has no environment any more.
    else if (read('cmdline').length === 1) return []
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(String((error as NodeJS.ErrnoException).code))) return []
  }
  return found ? [found] : []
}

export function listFromProc(): DshProcess[] {
  return readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? fromProc(Number(name)) : []))
}

/** macOS and the BSDs. With `e`, ps prints the environment after the command, with nothing but spaces between. */
export function listFromPs(run: Run = runProgram): DshProcess[] {
  const table = (flags: string): [string, string, string][] =>
    [
      ...run('ps', [flags, '-o', 'pid=', '-o', 'uid=', '-o', 'command=']).matchAll(
        /^ *(\d+) +(\d+) +(.*)$/gm,
      ),
    ].map(([, pid = '', uid = '', command = '']) => [pid, uid, command])
  const running = table('axww').filter(([, , command]) => isDshCommand(command))
  if (running.length === 0) return []
  const withEnvironment = new Map(table('axeww').map(([pid, , line]) => [pid, line]))
  return running.flatMap(([pid, uid, command]) => {
    const line = withEnvironment.get(pid)
    if (line === undefined) return []
    const home = homeIn(variablesOf(line.slice(command.length).split(/ (?=[^\s=]+=)/)))
    return [
      { pid: Number(pid), uid: Number(uid), home: home && isAbsolute(home) ? home : undefined },
    ]
  })
}

/** Windows shows no other process's environment, so every DSH there may be using any home. */
export function listFromPowerShell(run: Run = runProgram): DshProcess[] {
  const script =
    "$ErrorActionPreference = 'Stop'; Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }"
  const output = run('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script])
  return [...output.matchAll(/^(\d+) (.*)$/gm)]
    .filter(([, , command = '']) => isDshCommand(command))
    .map(([, pid]) => ({ pid: Number(pid) }))
}

export function listDshProcesses(): DshProcess[] {
  if (process.platform === 'linux') return listFromProc()
  return process.platform === 'win32' ? listFromPowerShell() : listFromPs()
}
