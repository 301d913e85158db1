import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { install } from '../../../scripts/setup/install.ts'
import { installedCopy } from '../../../scripts/setup/locations.ts'
import { findRegistrations } from '../../../scripts/setup/registrations.ts'
import { targetsOf } from '../../../scripts/setup/targets.ts'
import { uninstall } from '../../../scripts/setup/uninstall.ts'
import { scratchHome, snapshot } from './home.ts'

const CONFIG = '.config/opencode/opencode.jsonc'
const NPMRC = '.config/opencode/.npmrc'
const COMMAND = `.local/bin/toolcall-guard${process.platform === 'win32' ? '.cmd' : ''}`
const everywhere = () => targetsOf(['dsh', 'opencode'], ['web', 'headless'])
const routes = (host) => findRegistrations(host).map(({ route }) => route)

test('a second run changes nothing, and uninstalling leaves an empty home empty', () => {
  const { home, output } = scratchHome()
  install(everywhere())
  expect([routes('dsh'), routes('opencode')]).toEqual([['setup', 'setup'], ['setup']])
  const installed = snapshot(home)
  install(everywhere())
  expect(snapshot(home)).toEqual(installed)
  uninstall(everywhere())
  expect(snapshot(home)).toEqual({})
  uninstall(everywhere())
  expect(process.exitCode, output()).toBeFalsy()
})

test("the user's files come back byte for byte, and OpenCode's config is never edited", () => {
  const { home, write, read } = scratchHome()
  const config = '\uFEFF{\r\n\t// 我的模型\r\n\t"plugin": [ "other", ],\r\n}'
  write(CONFIG, config)
  write(NPMRC, Buffer.from('; \xd6\xd0\r\nfetch-retries=5', 'latin1'))
  write('.opencode/bin/opencode', '')
  write('.config/toolcall-guard/config.jsonc', '{}')
  write('.dsh/profiles/web/package.json', {
    dependencies: { other: '1' },
    dsh: { profile: { bundles: ['base', 'other'] } },
  })
  const before = snapshot(home)
  install(everywhere())
  expect(read(CONFIG)).toBe(config)
  expect(read(NPMRC)).toMatch(/fetch-retries=0.*fetch-retries=5$/s)
  expect(read('.opencode/.npmrc')).toContain('fetch-retries=0')
  uninstall(everywhere())
  expect(snapshot(home)).toEqual(before)
})

test('a config folder that already has the SDK gets no npm settings', () => {
  const { home, write } = scratchHome()
  write('.config/opencode/package-lock.json', {
    packages: { '': { dependencies: { '@opencode-ai/plugin': '1' } } },
  })
  install(targetsOf(['opencode'], []))
  expect(routes('opencode')).toEqual(['setup'])
  expect(existsSync(join(home, NPMRC))).toBe(false)
})

test.each([
  ['.opencode', true],
  ['lib/node_modules/opencode-ai', true],
  ['usr', false],
])(
  "npm settings for all projects go into the program's prefix %s only if that is OpenCode's own",
  (prefix, own) => {
    const { home, write } = scratchHome()
    vi.stubEnv(
      'PATH',
      join(write(`${prefix}/bin/opencode${process.platform === 'win32' ? '.exe' : ''}`, ''), '..'),
    )
    const before = snapshot(home)
    install(targetsOf(['opencode'], []))
    expect(existsSync(join(home, prefix, 'etc/npmrc'))).toBe(own)
    vi.stubEnv('PATH', '')
    uninstall(targetsOf(['opencode'], []))
    expect(snapshot(home)).toEqual(before)
  },
)

test("uninstalling from one host clears that host's folder and leaves the other host served", () => {
  const { home, write } = scratchHome()
  write(CONFIG, '{}')
  install(everywhere())
  uninstall(targetsOf(['opencode'], []))
  expect(snapshot(join(home, '.config/opencode'))).toEqual({ 'opencode.jsonc': '{}' })
  expect(existsSync(join(home, '.dsh/profiles/web/node_modules/toolcall-guard/package.json'))).toBe(
    true,
  )
})

test('a profile that set-up made stays whole once it holds another plugin', () => {
  const { home, write, read } = scratchHome()
  install(everywhere())
  const manifest = JSON.parse(read('.dsh/profiles/web/package.json'))
  write('.dsh/profiles/web/package.json', {
    ...manifest,
    dependencies: { ...manifest.dependencies, other: '1' },
  })
  uninstall(everywhere())
  const left = Object.keys(snapshot(join(home, '.dsh/profiles'))).sort()
  expect(left).toEqual([
    'web',
    'web/cordis.patch.yml',
    'web/package.json',
    'web/pnpm-workspace.yaml',
  ])
})

test('uninstalling frees the hosts of a copy that was deleted by hand', () => {
  const { home } = scratchHome()
  install(everywhere())
  rmSync(join(installedCopy(), '..'), { recursive: true })
  uninstall(everywhere())
  expect(Object.keys(snapshot(home)).filter((path) => path.includes('toolcall-guard'))).toEqual([])
})

test.each(['', '[]', '{"dsh": {"profile": {"bundles": "base"}}}'])(
  'a profile that reads %j is left alone',
  (text) => {
    const { home, write, output } = scratchHome()
    write('.dsh/profiles/web/package.json', text)
    install(targetsOf(['dsh'], ['web']))
    expect(output()).toContain('has no list at dsh.profile.bundles')
    expect(snapshot(join(home, '.dsh/profiles/web'))).toEqual({ 'package.json': text })
  },
)

test('a config that does not parse is left alone and named, while the other host is served', () => {
  const { home, write, output } = scratchHome()
  write(CONFIG, '{\n  "model": oops\n}')
  const before = snapshot(join(home, '.config'))
  install(everywhere())
  expect(output()).toContain('opencode.jsonc does not parse at line 2: invalid symbol.')
  expect(process.exitCode).toBe(1)
  expect(snapshot(join(home, '.config'))).toEqual(before)
  expect(routes('dsh')).toEqual(['setup', 'setup'])
})

test('set-up gives way to a registration by another route, and says how to remove that', () => {
  const { write, output } = scratchHome()
  install(everywhere())
  write(CONFIG, { plugin: ['toolcall-guard'] })
  write('.dsh/cordis.patch.yml', '- insert: [{ id: toolcall-guard, name: /somewhere/dsh.js }]')
  install(everywhere())
  expect([routes('dsh'), routes('opencode')]).toEqual([['config'], ['config']])
  output()
  uninstall(everywhere())
  expect(output()).toMatch(/take it out of .*opencode\.jsonc/)
})

test('the copy stays while another DSH home or host still needs it', () => {
  const { home, output } = scratchHome()
  install(everywhere())
  vi.stubEnv('DSH_HOME', join(home, 'second'))
  install(targetsOf(['dsh'], ['web']))
  vi.stubEnv('DSH_HOME', undefined)
  output()
  uninstall(everywhere())
  expect(output()).toContain(`still used by ${join(home, 'second/profiles/web')}`)
  expect(existsSync(installedCopy())).toBe(true)
  vi.stubEnv('DSH_HOME', join(home, 'second'))
  uninstall(targetsOf(['dsh'], ['web']))
  expect(snapshot(home)).toEqual({})
})

test('a file that set-up made and the user then edited is kept', () => {
  const { write, read } = scratchHome()
  install(everywhere())
  write('.dsh/profiles/web/cordis.patch.yml', '- { id: mine, disabled: true }\n')
  uninstall(everywhere())
  expect(read('.dsh/profiles/web/cordis.patch.yml')).toContain('mine')
})

test("another program's file in the command's place is neither replaced nor removed", () => {
  const { write, read, output } = scratchHome()
  write(COMMAND, 'mine')
  install(targetsOf(['opencode'], []))
  expect(output()).toContain('Command: node "')
  uninstall(targetsOf(['opencode'], []))
  expect(read(COMMAND)).toBe('mine')
})

test('a data folder that cannot be made stops set-up before any host is changed', () => {
  const { home, write } = scratchHome()
  vi.stubEnv('XDG_DATA_HOME', write('a file', ''))
  expect(() => install(everywhere())).toThrow('Could not install to')
  expect(snapshot(home)).toEqual({ 'a file': '' })
})
