import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { OPENCODE_2, runOpenCode } from '../../support/opencode.ts'
import { cacheFolder } from '../../support/tools.ts'
import { gitUrl, tarball } from '../install/machine.ts'
import { brokenCalls, staged } from './staged.ts'

const ONLINE = {
  npm_config_offline: undefined,
  npm_config_registry: process.env.npm_config_registry,
  npm_config_cache: join(cacheFolder, 'npm-cache'),
}

const BOTH = brokenCalls(OPENCODE_2).runs

test('OpenCode 2 installs the plugin from a git URL, and needs it no more', async () => {
  const { box, run, runs } = await staged(OPENCODE_2, { loader: null })
  const source = gitUrl()
  const command = ['plugin', 'add', `toolcall-guard@${source}`]
  const added = await runOpenCode(box, OPENCODE_2.version, command, { env: ONLINE })
  expect(added.code, added.stdout + added.stderr).toBe(0)
  rmSync(fileURLToPath(source.replace('git+', '')), { recursive: true })
  await run()
  expect(runs()).toEqual(BOTH)
})

test("OpenCode 2 loads a tarball from the entry that version 1's plugin manager wrote", async () => {
  const config = { plugin: [`toolcall-guard@file:${tarball()}`] }
  const { run, runs } = await staged(OPENCODE_2, { loader: null, config })
  await run([], ONLINE)
  expect(runs()).toEqual(BOTH)
})
