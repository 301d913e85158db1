/** A scratch home and working folder, and bounded ways to run programs in them. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { packageRoot } from '../../plugin/package.ts'
import { dshEnvironment } from '../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { program, toolPath } from './tools.ts'

const OPENCODE_OFFLINE = [
  'MODELS_FETCH',
  'AUTOUPDATE',
  'SHARE',
  'LSP_DOWNLOAD',
  'DEFAULT_PLUGINS',
  'CLAUDE_CODE',
]
const open = new Set<string>()

export function removeSandboxes() {
  for (const root of open) rmSync(root, { recursive: true, force: true, maxRetries: 3 })
  open.clear()
}

export type Sandbox = ReturnType<typeof createSandbox>

export function createSandbox() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'toolcall-guard-')))
  open.add(root)
  const home = join(root, 'home')
  const work = join(root, 'work')
  const dshHome = join(home, '.dsh')
  for (const folder of [home, work]) mkdirSync(folder)
  const env: Record<string, string | undefined> = {
    PATH: toolPath(),
    HOME: home,
    PWD: work,
    LANG: 'C.UTF-8',
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    SSL_CERT_FILE: process.env.SSL_CERT_FILE,
    ...dshEnvironment(dshHome),
    ...Object.fromEntries(OPENCODE_OFFLINE.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
  }

  /** Starts a program in its own process group. `stop` ends that group. */
  function start(
    command: string,
    args: string[],
    options: { env?: object; cwd?: string; input?: string } = {},
  ) {
    const child = spawn(command, args, {
      cwd: options.cwd ?? work,
      env: { ...env, ...options.env },
      detached: true,
    })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text
      })
    }
    child.stdin.on('error', () => {}).end(options.input)
    const finished = once(child, 'close').then(([code]) => ({ code, ...output }))
    const stop = () => {
      if (child.pid && child.exitCode === null && child.signalCode === null)
        process.kill(-child.pid, 'SIGKILL')
      return finished
    }
    return { child, output, finished, stop }
  }

  async function run(
    command: string,
    args: string[],
    options: Parameters<typeof start>[2] & { timeout?: number } = {},
  ) {
    const { finished, stop } = start(command, args, options)
    const timer = setTimeout(stop, options.timeout ?? 240_000)
    return finished.finally(() => clearTimeout(timer))
  }

  return {
    root,
    home,
    work,
    dshHome,
    env,
    start,
    run,
    /** Runs the built `toolcall-guard` command. */
    cli: (args: string[], options?: Parameters<typeof run>[2]) =>
      run(program('node'), [join(packageRoot, 'dist/cli.js'), ...args], options),
    /** Writes a file, by a path from the working folder. */
    write(path: string, content: string | Uint8Array) {
      const file = join(work, path)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, content)
      return file
    },
  }
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** Polls until `check` returns something truthy. */
export async function waitFor(what: string, check: () => unknown, timeout = 120_000) {
  for (const deadline = Date.now() + timeout; Date.now() < deadline; await sleep(100)) {
    const result = await Promise.resolve()
      .then(check)
      .catch(() => undefined)
    if (result) return result
  }
  throw new Error(`Timed out waiting for ${what}`)
}
