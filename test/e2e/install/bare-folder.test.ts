import { expect, test } from 'vitest'
import { configureOpenCode, OPENCODE_VERSIONS } from '../../support/opencode.ts'
import { createMachine, freshClone } from './machine.ts'

test('a linked clone without its dependencies stops no host, and says what to run', async () => {
  const { box, url, succeed, notices, readByDsh, readByOpenCode } = await createMachine({
    withPnpm: true,
  })
  const clone = freshClone()
  const advice = `Run "npm ci --omit=dev" in ${clone}`
  await succeed('dsh', ['plugin', '--profile', 'headless', 'add', clone])
  await readByDsh()
  expect(notices()).toContain(advice)
  configureOpenCode(box, { url, config: { plugin: [clone] } })
  for (const version of OPENCODE_VERSIONS) {
    await readByOpenCode(version, { env: { npm_config_fetch_retries: '0' } })
    expect(notices()).toContain(advice)
  }
})
