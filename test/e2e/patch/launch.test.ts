import { readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { patchAdapter } from '../../../plugin/patch/apply.ts'
import { backupOf } from '../../../plugin/patch/files.ts'
import { adapterStatus } from '../../../plugin/patch/status.ts'
import { put, read } from '../../support/adapter.ts'
import { adapterOf, copyDsh, DSH_RC6, stockDsh } from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import {
  caseNamed,
  expectRepaired,
  lock,
  lockAdapter,
  OBEYING_MODES,
  play,
  REPEATED,
} from './play.ts'

const ORIGINAL = read(adapterOf(stockDsh()))
let install: string
let adapter: string

/** As a package manager does it, and never through the hard link. */
function reinstall(text: string) {
  rmSync(adapter)
  put(adapter, text)
}

/** Runs a conversation that needs the repair, and checks that it got it. */
async function launch(options = {}, dsh = install) {
  const outcome = await play(dsh, REPEATED, { plugin: true, ...options })
  expectRepaired(outcome, REPEATED)
  return outcome
}

const filesOfOurs = () =>
  readdirSync(dirname(adapter)).filter((name) => name.includes('toolcall-guard'))

beforeAll(() => {
  install = copyDsh()
  adapter = adapterOf(install)
})

beforeEach(() => {
  reinstall(ORIGINAL)
  rmSync(backupOf(adapter), { force: true })
})

test('six launches at once all repair their calls, and leave one whole patch', async () => {
  const outcomes = await Promise.all(Array.from({ length: 6 }, () => launch()))
  for (const { patchLines } of outcomes)
    expect(patchLines).toEqual([expect.stringMatching(/^(already )?patched /)])
  expect([adapterStatus(adapter).state, read(backupOf(adapter))]).toEqual(['patched', ORIGINAL])
  expect(filesOfOurs()).toHaveLength(1)
})

test('only the launch that patches loads a parser', async () => {
  const node = ['--import', join(import.meta.dirname, 'list-modules.mjs')]
  const env = { IMPORTER: pathToFileURL(join(packageRoot, 'dist')).href }
  const parsers = async () =>
    new Set(
      (await launch({ node, env })).stderr.match(
        /(?<=^loads )(acorn.*|magic-string|semver|diff|fast-glob)$/gm,
      ),
    )
  expect(await parsers()).toEqual(new Set(['acorn', 'acorn-walk', 'magic-string']))
  expect(await parsers()).toEqual(new Set())
})

test('an adapter that was loaded before the plugin is covered in process', async () => {
  expect((await launch({ node: ['--import', adapter] })).patchLines).toHaveLength(1)
})

test('an adapter that is not recognised is left alone and covered in process', async () => {
  const text = ORIGINAL.replace('.completions.create(', '.completions["create"](')
  reinstall(text)
  expect((await launch()).patchLines).toEqual([
    expect.stringMatching(/^skipped .*"request".* 0 times/),
  ])
  expect(read(adapter)).toBe(text)
})

test('after DSH is upgraded under the plugin, the first launch patches the new install', async () => {
  const box = createSandbox()
  const older = copyDsh(DSH_RC6)
  expect((await launch({ box }, older)).patchLines).toEqual([`patched ${adapterOf(older)}`])
  // The links that the older release made in the home are still there.
  expect((await launch({ box })).patchLines).toEqual([`patched ${adapter}`])

  const upgraded = `// A later release.\n${ORIGINAL}`
  reinstall(upgraded)
  expect((await launch({ box })).patchLines).toEqual([`patched ${adapter}`])
  expect(read(backupOf(adapter))).toBe(upgraded)
})

test('the patch keeps working after the plugin is removed', async () => {
  const box = createSandbox()
  await launch({ box })
  expect((await launch({ box, plugin: false })).stderr).not.toContain('toolcall-guard')
})

test.each([
  ['the settings', { plugin: { repair: false } }],
  ['the environment', { plugin: true, env: { TOOLCALL_GUARD: 'off' } }],
])('repair that is turned off in %s is off in a patched adapter too', async (_name, options) => {
  patchAdapter(adapter)
  expect((await play(install, REPEATED, options)).storedIds).toEqual(['call_0', 'call_0', 'call_0'])
})

test.each(['arguments-cut-short', REPEATED.name])(
  '%s comes out right with no finish reason at all',
  async (name) => {
    const expected = caseNamed(name)
    const responses = expected.responses.map((response) => ({ ...response, finish: null }))
    expectRepaired(await play(install, { responses }, { plugin: true }), expected)
  },
)

test('with no space for the patch, DSH runs and its calls are repaired in process', async () => {
  const { patchLines } = await launch({ under: ['prlimit', `--fsize=${ORIGINAL.length + 1000}`] })
  expect(patchLines).toEqual([expect.stringMatching(/^skipped .*Cannot write.*in process/)])
  expect([read(adapter), read(backupOf(adapter)), filesOfOurs().length]).toEqual([
    ORIGINAL,
    ORIGINAL,
    1,
  ])
})

test('with the home and the install read-only, DSH runs and its calls are repaired in process', async () => {
  const box = createSandbox()
  box.dshHome = join(box.root, 'dsh-home')
  onTestFinished(lock(box.home))
  onTestFinished(lockAdapter(adapter))
  const { patchLines } = await launch({ box, under: OBEYING_MODES, env: { DSH_HOME: box.dshHome } })
  expect(patchLines).toEqual([expect.stringMatching(/^skipped .*read-only/)])
  expect(readdirSync(box.home)).toEqual([])
})
