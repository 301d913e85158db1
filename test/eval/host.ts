/** A real host, set up for one arm. Each run starts from the same home and a fresh project. */
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { GuardError, printable } from '../../plugin/errors.ts'
import type { ChatRequest } from '../../plugin/protocol/chat.ts'
import { type Script, say } from '../../scripts/demo/scripted-server.ts'
import { createSandbox } from '../support/sandbox.ts'
import { type Build, HOSTS, type Host } from './arms.ts'
import { readProject, writeProject } from './folder.ts'
import { JAILED_PROJECT, openJail } from './jail.ts'
import type { TestModel } from './ollama.ts'
import { startProxy } from './proxy.ts'
import type { Files } from './tasks/task.ts'

const SETTINGS_FILE = '.config/toolcall-guard/config.jsonc'
const STATE_FOLDER = '.local/state/toolcall-guard'
const SCRIPTED_TIMEOUT_MS = 240_000

export interface HostOptions {
  host: Host
  model: TestModel
  /** Left out for a stock arm. */
  build?: Build
  project: Files
  /** Without a jail, only scripted replies may reach the host. */
  jailed: boolean
  /** The user has stopped the evaluation. */
  interrupt: AbortSignal
}

export type OpenHost = Awaited<ReturnType<typeof openHost>>

function copyFolder(source: string, target: string): void {
  rmSync(target, { recursive: true, force: true })
  cpSync(source, target, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true })
}

export async function openHost({ host, model, build, project, jailed, interrupt }: HostOptions) {
  const box = createSandbox()
  const proxy = await startProxy(model)
  const jail = jailed
    ? await openJail(box, {
        port: Number(new URL(proxy.url).port),
        dist: build?.dist,
        install: build && HOSTS[host].patchable?.(),
      })
    : undefined
  const close = async (): Promise<void> => {
    jail?.close()
    await proxy.close()
  }

  /** Stands in for the sandbox's own `run`, which can neither jail a program nor end it early. */
  async function runUntil(command: string, args: string[], { signal, ...options }) {
    signal.throwIfAborted()
    const { finished, stop } = (jail ?? box).start(command, args, options)
    signal.addEventListener('abort', stop)
    return finished.finally(() => signal.removeEventListener('abort', stop))
  }
  const launch = HOSTS[host].configure(
    { ...box, run: runUntil },
    { url: proxy.url, plugin: Boolean(build), model: model.alias },
  )

  async function converse(prompt: string, script: Script, stop: AbortSignal, mayPatch = false) {
    writeProject(box.work, project)
    Object.assign(proxy, { script, probeSeconds: 0 })
    const started = performance.now()
    const output = await launch(prompt, { signal: AbortSignal.any([stop, interrupt]), mayPatch })
    interrupt.throwIfAborted()
    return { ...output, seconds: (performance.now() - started) / 1000 }
  }

  /** A host's first start fills its caches and is patched. It also shows that the arm is what it claims to be. */
  async function firstStart(): Promise<ChatRequest> {
    const requests: ChatRequest[] = []
    const greet: Script = (request) => {
      requests.push(request)
      return say('Hello.')
    }
    const timeout = AbortSignal.timeout(SCRIPTED_TIMEOUT_MS)
    const { stdout, stderr } = await converse('Say hello.', greet, timeout, true)
    const fail = (cause: string): GuardError =>
      new GuardError(
        `${cause}. It printed: ${printable((stdout + stderr).slice(-500)) || 'nothing'}`,
        'Fix that, or choose another host with --host.',
      )
    if (!requests[0]) throw fail(`${host} sent no request`)
    if (requests.some(({ tools }) => !tools?.length))
      throw fail(`${host} sent a request that has no tools and is no known request for a title`)
    if (build && !existsSync(join(box.home, STATE_FOLDER)))
      throw fail(`${host} did not load the plugin`)
    return requests[0]
  }

  if (build && Object.keys(build.settings).length) {
    mkdirSync(dirname(join(box.home, SETTINGS_FILE)), { recursive: true })
    writeFileSync(join(box.home, SETTINGS_FILE), JSON.stringify(build.settings))
  }
  const greeting = await firstStart().catch(async (error) => {
    await close()
    throw error
  })
  const startingHome = join(box.root, 'starting-home')
  rmSync(join(box.home, STATE_FOLDER, 'requests.jsonl'), { force: true })
  copyFolder(box.home, startingHome)

  return {
    /** The project's path as the host sees it. */
    folder: jail ? JAILED_PROJECT : box.work,
    /** The request that the host makes for a prompt that is no task. */
    greeting,
    probeSeconds: (): number => proxy.probeSeconds,
    async run(prompt: string, script: Script, stop = AbortSignal.timeout(SCRIPTED_TIMEOUT_MS)) {
      copyFolder(startingHome, box.home)
      const output = await converse(prompt, script, stop)
      const guardLog = readProject(join(box.home, STATE_FOLDER))['requests.jsonl']
      return { ...output, files: readProject(box.work), guardLog }
    },
    close,
  }
}
