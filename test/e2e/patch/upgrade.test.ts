/** patch-of-0.1.json holds what toolcall-guard 0.1 added to the adapter of DSH 0.1.0-rc.8. */
import { existsSync, rmSync } from 'node:fs'
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest'
import { backupOf } from '../../../plugin/patch/files.ts'
import { adapterStatus } from '../../../plugin/patch/status.ts'
import { put, read } from '../../support/adapter.ts'
import { adapterOf, copyDsh, DSH_RC8, stockDsh } from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import oldPatch from './patch-of-0.1.json' with { type: 'json' }
import { expectRepaired, lockAdapter, OBEYING_MODES, play, REPEATED } from './play.ts'

const ORIGINAL = read(adapterOf(stockDsh(DSH_RC8)))
const OLD = oldPatch.insertions.reduce(
  (sofar, { at, text }) => sofar.slice(0, at) + text + sofar.slice(at),
  ORIGINAL,
)
let install: string
let adapter: string

beforeAll(() => {
  install = copyDsh(DSH_RC8)
  adapter = adapterOf(install)
})

beforeEach(() => {
  rmSync(adapter)
  put(adapter, OLD)
  put(backupOf(adapter), ORIGINAL)
})

test('the first launch replaces the older patch, and keeps the original as the backup', async () => {
  expect(adapterStatus(adapter).state).toBe('outdated')
  const outcome = await play(install, REPEATED, { plugin: true, version: DSH_RC8 })
  expectRepaired(outcome, REPEATED)
  expect(outcome.patchLines).toEqual([`patched ${adapter}. This replaces an older patch.`])
  expect([adapterStatus(adapter).state, read(backupOf(adapter))]).toEqual(['patched', ORIGINAL])
})

test('an older patch that cannot be replaced works beside the plugin, and repair runs once', async () => {
  onTestFinished(lockAdapter(adapter))
  const options = { plugin: true, version: DSH_RC8, under: OBEYING_MODES }
  const outcome = await play(install, REPEATED, options)
  expectRepaired(outcome, REPEATED)
  expect(outcome.patchLines).toEqual([expect.stringMatching(/read-only.*stays in use/)])
})

test('restore takes the older patch out, byte for byte', async () => {
  expect(await createSandbox().cli(['restore', '--adapter', adapter])).toMatchObject({ code: 0 })
  expect([read(adapter), existsSync(backupOf(adapter))]).toEqual([ORIGINAL, false])
})
