/** Fetches what the demo runs, all of it into one scratch folder. */
import { execFile } from 'node:child_process'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import semver from 'semver'
import { GuardError } from '../../../../plugin/errors.ts'
import { findOnPath } from '../../../shared/programs.ts'
import { print } from '../../../shared/terminal.ts'
import { DSH_VERSION, dshEntry, PNPM_INSTALL, writeDshProject } from './scratch-dsh.ts'

const DSH_NEEDS_NODE = '22.19.0'
const PNPM = 'pnpm@12.31.0'
const WINDOWS = process.platform === 'win32'
const TIME_LIMIT = 15 * 60_000

export interface Scratch {
  folder: string
  signal: AbortSignal
}

export interface RunOptions {
  cwd: string
  env: NodeJS.ProcessEnv
  signal: AbortSignal
  shell?: boolean
}

export async function run(
  what: string,
  command: string,
  args: string[],
  options: RunOptions,
): Promise<void> {
  const running = promisify(execFile)(command, args, {
    ...options,
    timeout: TIME_LIMIT,
    maxBuffer: 2 ** 26,
  })
  running.child.stdin?.end()
  try {
    await running
  } catch (error) {
    if (options.signal.aborted) throw new Error('The demo was interrupted.')
    const { stdout, stderr, message } = error as Error & { stdout: string; stderr: string }
    console.error((stdout + stderr).slice(-2000) || message)
    throw new GuardError(
      `${what} failed.`,
      'Its output is above. The demo needs npm and access to its registry.',
    )
  }
}

async function nodeForDsh({ folder, signal }: Scratch): Promise<string> {
  if (semver.gte(process.version, DSH_NEEDS_NODE)) return process.execPath
  const micromamba = findOnPath('micromamba')
  if (!micromamba) {
    throw new GuardError(
      `The demo runs DSH, which needs Node.js ${DSH_NEEDS_NODE} or newer; this is ${process.version}.`,
      'Get a newer one from https://nodejs.org and run this again.',
    )
  }
  print('Fetching Node.js 24 for DSH from conda-forge...')
  const prefix = join(folder, 'node')
  const args = [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'nodejs=24',
  ]
  const env = {
    ...process.env,
    MAMBA_ROOT_PREFIX: join(folder, 'mamba'),
    CONDA_REGISTER_ENVS: 'false',
  }
  await run('Fetching Node.js', micromamba, args, { cwd: folder, env, signal })
  return join(prefix, WINDOWS ? 'node.exe' : 'bin/node')
}

/** Returns the Node.js to run DSH with, and DSH's entry. */
export async function fetchDsh(scratch: Scratch): Promise<{ node: string; entry: string }> {
  const node = await nodeForDsh(scratch)
  const cwd = join(scratch.folder, 'dsh')
  print(`Fetching DSH ${DSH_VERSION} into a scratch folder...`)
  writeDshProject(cwd, DSH_VERSION)
  const env = {
    ...process.env,
    PATH: dirname(node) + delimiter + process.env.PATH,
    npm_config_cache: join(scratch.folder, 'npm'),
    XDG_CACHE_HOME: join(scratch.folder, 'cache'),
    PNPM_HOME: join(scratch.folder, 'pnpm'),
    XDG_STATE_HOME: join(scratch.folder, 'state'),
  }
  // On Windows npm is a batch file, which needs a shell. No argument here holds a user's path.
  const args = ['exec', '--yes', '--', PNPM, ...PNPM_INSTALL, '--store-dir=../store']
  await run('Fetching DSH', 'npm', args, { cwd, env, signal: scratch.signal, shell: WINDOWS })
  return { node, entry: dshEntry(cwd) }
}
