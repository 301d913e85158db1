/** A user's machine: real hosts on PATH, and this package only as a user would have fetched it. */
import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import manifest from '../../../package.json' with { type: 'json' }
import { writeAtomically } from '../../../plugin/files/atomic.ts'
import { packageRoot } from '../../../plugin/package.ts'
import { say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { dshEntry } from '../../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { adapterOf, configureDsh, copyDsh, runDsh, stockDsh } from '../../support/dsh.ts'
import {
  configureOpenCode,
  OPENCODE_VERSIONS,
  openCodeBinary,
  standalone,
} from '../../support/opencode.ts'
import { configurePi, PI_OFFLINE, piEntry, runPi } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { cacheFolder, pnpm } from '../../support/tools.ts'
import { serverView, writeWireFiles } from '../../support/wire-cases.ts'
import { startDeadRegistry } from './registry.ts'

export const BOTH_FILES = ['a.txt', 'b.txt']
export const stockAdapter = () => readFileSync(adapterOf(stockDsh()), 'utf8')

/** Two calls at one index, of which a stock host loses at least one. */
export function askForBothFiles(request) {
  if (!request.tools?.length || request.messages.some(({ role }) => role === 'tool'))
    return say('Done.')
  const read = request.tools.find((tool) => tool.function.name === 'read')
  const [key] = read.function.parameters.required
  const deltas = BOTH_FILES.map((file, n) => {
    const call = { name: 'read', arguments: JSON.stringify({ [key]: file }) }
    return { tool_calls: [{ index: 0, id: `call_${n}`, type: 'function', function: call }] }
  })
  return { deltas, finish: 'tool_calls' }
}

let sharedDsh: string

export async function createMachine({ homeName = 'home', withPnpm = false } = {}) {
  sharedDsh ??= copyDsh()
  const dsh = sharedDsh
  const resetAdapter = () => writeAtomically(adapterOf(dsh), stockAdapter())
  resetAdapter()
  const box = createSandbox()
  box.home = join(box.root, homeName)
  box.dshHome = join(box.home, 'dsh home')
  const bin = join(box.root, 'bin')
  mkdirSync(bin)
  symlinkSync(dshEntry(dsh), join(bin, 'dsh'))
  symlinkSync(openCodeBinary(OPENCODE_VERSIONS[0]), join(bin, 'opencode'))
  symlinkSync(piEntry(), join(bin, 'pi'))
  const path = box.env.PATH.split(delimiter).filter(
    (folder) => withPnpm || folder !== dirname(pnpm()),
  )
  Object.assign(box.env, PI_OFFLINE, {
    HOME: box.home,
    DSH_HOME: box.dshHome,
    PATH: [bin, ...path].join(delimiter),
    npm_config_cache: join(cacheFolder, 'npm-cache'),
    npm_config_update_notifier: 'false',
  })
  const server = await startScriptedServer(askForBothFiles)
  onTestFinished(server.close)
  const registry = await startDeadRegistry()
  onTestFinished(registry.close)
  configureDsh(box, server)
  configureOpenCode(box, server)
  configurePi(box, server)
  writeWireFiles(box)

  async function succeed(command: string, args: string[], options = {}) {
    const { code, stdout, stderr } = await box.run(command, args, options)
    expect(code, stdout + stderr).toBe(0)
    return stdout
  }

  let lastErrors = ''
  async function filesRead(running) {
    lastErrors = (await running).stderr
    expect(server.requests, lastErrors).not.toEqual([])
    return serverView(server.requests.splice(0)).runs
  }

  return {
    box,
    dsh,
    url: server.url,
    registry,
    succeed,
    /** What the last host to run wrote to stderr. */
    notices: () => lastErrors,
    adapter: () => readFileSync(adapterOf(dsh), 'utf8'),
    /** Unless `asItIs`, starts from a stock adapter, so that an earlier patch cannot stand in for the plugin. */
    readByDsh({ asItIs = false } = {}) {
      if (!asItIs) resetAdapter()
      return filesRead(runDsh(box, dsh, 'Read the files.'))
    },
    readByPi: () => filesRead(runPi(box, ['--print', 'Read the files.'])),
    /** Always offline. */
    readByOpenCode(version: string, { env = {}, program = openCodeBinary(version) } = {}) {
      // The older release cannot open the newer one's database.
      const ownData = { XDG_DATA_HOME: join(box.root, version) }
      return filesRead(
        box.run(program, standalone(version, ['run', 'Read the files.']), {
          env: { ...registry.env, ...ownData, ...env },
        }),
      )
    },
  }
}

/** What a fresh clone offers an install: the shipped files and the lock, with no node_modules. */
export function freshClone(name = 'toolcall-guard', version = manifest.version) {
  const clone = join(createSandbox().root, name)
  for (const path of [...manifest.files, 'package-lock.json']) {
    if (existsSync(join(packageRoot, path)))
      cpSync(join(packageRoot, path), join(clone, path), { recursive: true })
  }
  writeFileSync(join(clone, 'package.json'), JSON.stringify({ ...manifest, version }, null, 2))
  return clone
}

/** Alone in its folder, so that nothing can fall back on a package.json beside it. */
export function tarball() {
  const cwd = createSandbox().work
  return join(
    cwd,
    execFileSync('npm', ['pack', '--silent', freshClone()], { cwd, encoding: 'utf8' }).trim(),
  )
}

export function gitUrl() {
  const cwd = freshClone()
  const identity = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ]
  for (const args of ['init -q', 'add .', 'commit -qm test'])
    execFileSync('git', [...identity, ...args.split(' ')], { cwd })
  return `git+${pathToFileURL(cwd).href}`
}
