import { expect, test, vi } from 'vitest'
import { setup } from '../../../scripts/commands/setup.ts'
import { findHosts } from '../../../scripts/setup/hosts.ts'
import { scratchHome, snapshot } from './home.ts'

const extension = process.platform === 'win32' ? '.cmd' : ''

test('a host is found on PATH, and a folder of its name is not one', () => {
  const { write } = scratchHome()
  const program = write(`bin/opencode${extension}`, '')
  write(`bin/dsh${extension}/file`, '')
  expect(findHosts()).toEqual([{ name: 'opencode', program }])
})

test('a DSH that is only ever run through npx is found by its home', () => {
  const { write } = scratchHome()
  write('elsewhere/profiles/web/package.json', {})
  expect(findHosts()).toEqual([])
  vi.stubEnv('DSH_HOME', '~/elsewhere')
  expect(findHosts()).toEqual([{ name: 'dsh' }])
})

test('with no host, set-up says how to get one and writes nothing', async () => {
  const { home } = scratchHome()
  await expect(setup({})).rejects.toMatchObject({
    remedy: expect.stringContaining('npm install -g @deepseek-ai/dsh'),
  })
  expect(snapshot(home)).toEqual({})
})

test.each([
  [{ profile: ['wbe'] }, 'no profile "wbe"'],
  [{ profile: ['../..'] }, 'no profile "../.."'],
  [{ host: 'opencode' }, 'Found no OpenCode'],
  [{ host: 'opencode', profile: ['web'] }, '--profile is for DSH only'],
  [{ host: 'opencode', patchOnly: true }, '--patch-only is for DSH only'],
])('%j is refused before anything is written', async (options, cause) => {
  const { home, write } = scratchHome()
  write(`bin/dsh${extension}`, '')
  const before = snapshot(home)
  await expect(setup(options)).rejects.toThrow(cause)
  expect(snapshot(home)).toEqual(before)
})
