/**
 * Runs a host, and so the model's commands, under bubblewrap. It sees the system's programs, the hosts and the
 * built plugin, all read-only, and its scratch home and project. It can reach the evaluation's proxy and nothing else.
 */
import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { delimiter, dirname, join } from 'node:path'
import { pipeline } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { describeError } from '../../plugin/errors.ts'
import { packageRoot } from '../../plugin/package.ts'
import type { Sandbox } from '../support/sandbox.ts'
import { cacheFolder, program } from '../support/tools.ts'

/** Where the scratch folder appears. Its path is in the prompt, so it must be the same in every run. */
const ROOT = '/scratch'
export const JAILED_PROJECT = join(ROOT, 'work')

const RELAY = '/run/relay.mts'
const SOCKET = '/run/proxy.sock'
const SYSTEM = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib64'],
  ...['alternatives', 'ld.so.cache', 'hosts', 'passwd', 'group'].map((name) => `/etc/${name}`),
]

const readOnly = (path: string): string[] => ['--ro-bind-try', path, path]

const WALLS = [
  ...['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL'],
  ...['--dev', '/dev', '--proc', '/proc'],
  ...SYSTEM.flatMap(readOnly),
]

/** Why this machine cannot make a jail, or nothing if it can. */
export function whyNoJail(): string | undefined {
  if (process.platform !== 'linux') return 'bubblewrap runs only on Linux'
  try {
    const trial = spawnSync(program('bwrap'), [...WALLS, 'true'], { encoding: 'utf8' })
    return trial.status === 0 ? undefined : describeError(trial.error ?? trial.stderr.trim())
  } catch (error) {
    return describeError(error)
  }
}

export interface JailOptions {
  /** The proxy's port on loopback, the same inside and outside. */
  port: number
  /** The build that appears in the place of the package's dist/. */
  dist?: string
  /** A copy of the host outside the cache. */
  install?: string
}

export async function openJail(box: Sandbox, { port, dist, install }: JailOptions) {
  const socketFile = join(box.root, 'proxy.sock')
  const bridge = createServer((client) =>
    pipeline(client, connect({ port, host: '127.0.0.1', noDelay: true }), client, () => {}),
  )
  await once(bridge.listen(socketFile), 'listening')

  const programs = [program('node'), program('rg')]
  const ownFiles = ['package.json', 'node_modules'].map((name) => join(packageRoot, name))
  // Hosts keep compiled code in /tmp. Inside the home, it is as warm for each task as on a user's machine.
  const temporary = join(box.home, '.tmp')
  mkdirSync(temporary, { recursive: true })
  const mounts = [
    ...['--bind', temporary, '/tmp'],
    ...[cacheFolder, ...programs, ...ownFiles].flatMap(readOnly),
    ...(dist ? ['--ro-bind', dist, join(packageRoot, 'dist')] : []),
    ...['--ro-bind', fileURLToPath(new URL('relay.ts', import.meta.url)), RELAY],
    ...['--ro-bind', socketFile, SOCKET],
    ...['--bind', box.home, join(ROOT, 'home'), '--bind', box.work, JAILED_PROJECT],
  ]
  const env = {
    ...Object.fromEntries(
      Object.entries(box.env).map(([name, value]) => [name, value?.replace(box.root, ROOT)]),
    ),
    PATH: [...programs.map(dirname), '/usr/bin', '/bin'].join(delimiter),
    // These name files that the jail lacks, and nothing in it speaks TLS.
    NODE_EXTRA_CA_CERTS: undefined,
    SSL_CERT_FILE: undefined,
  }

  /** `mayPatch` is for scripted replies only: the install shares its files with the cache, by hard links. */
  const start = (command: string, args: string[], { mayPatch = false, ...options } = {}) =>
    box.start(
      program('bwrap'),
      [
        ...WALLS,
        ...mounts,
        ...(install ? [mayPatch ? '--bind' : '--ro-bind', install, install] : []),
        ...['--remount-ro', '/', '--chdir', JAILED_PROJECT],
        ...[program('node'), RELAY, SOCKET, String(port), command, ...args],
      ],
      { ...options, env: { ...env, ...options.env } },
    )

  return { start, close: (): void => void bridge.close() }
}
