/** A Windows user's machine: DSH and pi on PATH as npm installs them, and an empty home for each test. */
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { afterAll, beforeAll, expect } from 'vitest'
import { packageRoot } from '../../plugin/package.ts'
import { dshEntry, dshEnvironment } from '../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { adapterOf, configureDsh, copyDsh } from '../support/dsh.ts'
import { configureOpenCode } from '../support/opencode.ts'
import { configurePi, installPi, PI_OFFLINE, piEntry } from '../support/pi.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { startWine } from './wine.ts'

let wine: ReturnType<typeof startWine>

/** Ends as the launcher that npm writes does. */
function writeLauncher(name: string, script: string) {
  const path = relative(wine.programs, script).replaceAll('/', '\\')
  const text = `@ECHO off\r\nSETLOCAL\r\nSET dp0=%~dp0\r\n"node" "%dp0%\\${path}" %*\r\n`
  writeFileSync(join(wine.programs, `${name}.cmd`), text)
}

beforeAll(() => {
  wine = startWine()
  renameSync(copyDsh(), wine.programs)
  writeLauncher('dsh', dshEntry(wine.programs))
  // To a Windows program, a Unix link is an ordinary folder.
  const [piProject, link] = [join(installPi(), '../../..'), join(wine.programs, 'pi-project')]
  symlinkSync(piProject, link)
  writeLauncher('pi', join(link, relative(piProject, piEntry())))
})

afterAll(() => {
  wine?.stop()
  removeSandboxes()
})

/** All three hosts are set up for the model `tiny` at `url`, without the plugin. */
export function createMachine(url: string) {
  const { home, programs, windowsPath } = wine
  rmSync(home, { recursive: true })
  mkdirSync(join(home, 'Temp'), { recursive: true })
  const box = { ...createSandbox(), home, dshHome: join(home, '.dsh') }
  for (const configure of [configureDsh, configureOpenCode, configurePi]) configure(box, { url })

  const env = {
    ...dshEnvironment(windowsPath(box.dshHome)),
    ...PI_OFFLINE,
    // DSH's home is left to its default.
    DSH_HOME: '',
    OLLAMA_HOST: new URL(url).origin,
  }
  const run = (...args: string[]) => wine.run(args, { cwd: box.work, env })
  const cli = (...args: string[]) =>
    run('node', windowsPath(join(packageRoot, 'dist/cli.js')), ...args)

  return { box, run, cli, windowsPath, adapter: adapterOf(programs) }
}

/** The output of a command that must succeed. */
export async function outputOf(running) {
  const { code, stdout, stderr } = await running
  expect(code, stdout + stderr).toBe(0)
  return stdout
}

export const jsonOf = async (running) => JSON.parse(await outputOf(running))
