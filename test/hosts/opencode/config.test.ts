import { expect, onTestFinished, test, vi } from 'vitest'
import { allowsAutoCompaction } from '../../../plugin/hosts/opencode/v2/config.ts'
import { createSandbox, removeSandboxes } from '../../support/sandbox.ts'

test('the nearest config decides on compaction, also with a BOM, comments and CRLF', () => {
  const box = createSandbox()
  onTestFinished(() => void [vi.unstubAllEnvs(), removeSandboxes()])
  vi.stubEnv('XDG_CONFIG_HOME', box.home)
  const allows = () => allowsAutoCompaction(`${box.work}/deep`)
  expect(allows()).toBe(true)
  box.write(
    '../home/opencode/opencode.jsonc',
    '\uFEFF// Mine.\r\n{"compaction": {"auto": false,},}\r\n',
  )
  box.write('opencode.json', '{"compaction": {"buffer": 100}}')
  expect(allows()).toBe(false)
  box.write('.opencode/opencode.json', '{"compaction": {"auto": true}}')
  expect(allows()).toBe(true)
  vi.stubEnv('OPENCODE_CONFIG_CONTENT', '{"compaction": {"auto": false}}')
  expect(allows()).toBe(false)
})
