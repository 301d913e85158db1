import { expect, test, vi } from 'vitest'
import { setup } from '../../../scripts/commands/setup.ts'
import { findHosts } from '../../../scripts/hosts/index.ts'
import { scratchHome, snapshot } from './home.ts'

const found = () => findHosts().map(({ name }) => name)

test.skipIf(process.platform === 'win32')('only a file that can be run is a host on PATH', () => {
  const { write, program } = scratchHome()
  program('opencode')
  write('bin/dsh/file', '')
  write('bin/pi', '')
  expect(found()).toEqual(['opencode'])
})

test('a DSH that is only ever run through npx is found by its home', () => {
  const { write } = scratchHome()
  write('elsewhere/profiles/web/package.json', {})
  expect(found()).toEqual([])
  vi.stubEnv('DSH_HOME', '~/elsewhere')
  expect(found()).toEqual(['dsh'])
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
  const { home, program } = scratchHome()
  program('dsh')
  const before = snapshot(home)
  await expect(setup(options)).rejects.toThrow(cause)
  expect(snapshot(home)).toEqual(before)
})

test.each([
  ['pi', '1.12.0', undefined],
  ['pi', '1.13.0', '1.12.0'],
  ['opencode', '1.10.0', undefined],
  ['opencode', '1.20.0', '1.19.6'],
  ['opencode', '3.0.0', '2.2.5'],
  ['dsh', '0.2.2-rc.1', '0.2.1-rc.2'],
])('set-up says whether %s %s is newer than any tested', async (host, version, newest) => {
  const { installHost, output } = scratchHome()
  installHost(host, version)
  await setup({})
  expect(/newer than any tested release \((.*)\)/.exec(output())?.[1]).toBe(newest)
})
