import fs, { existsSync, lstatSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { delimiter, dirname, join } from 'node:path'
import { diffChars } from 'diff'
import { expect, onTestFinished, test, vi } from 'vitest'
import { hostNamed } from '../../../scripts/hosts/index.ts'
import { install } from '../../../scripts/setup/install.ts'
import { placesOf } from '../../../scripts/setup/places.ts'
import { uninstall } from '../../../scripts/setup/uninstall.ts'
import { installedCopy } from '../../../scripts/shared/locations.ts'
import { scratchHome, snapshot } from './home.ts'

const CONFIG = '.config/opencode/opencode.jsonc'
const NPMRC = '.config/opencode/.npmrc'
const COMMAND = `.local/bin/toolcall-guard${process.platform === 'win32' ? '.cmd' : ''}`
const targetsOf = (hosts, profile) => placesOf(hosts.map(hostNamed), { profile })
const everywhere = () => targetsOf(['dsh', 'opencode', 'pi'], ['web', 'headless'])
const routes = (host) =>
  hostNamed(host)
    .registrations()
    .map(({ route }) => route)

test('a second run changes nothing, and uninstalling leaves an empty home empty', async () => {
  const { home, output } = scratchHome()
  await install(everywhere())
  expect(['dsh', 'opencode', 'pi'].flatMap(routes)).toEqual(Array(4).fill('setup'))
  const installed = snapshot(home)
  await install(everywhere())
  expect(snapshot(home)).toEqual(installed)
  await uninstall(everywhere())
  expect(snapshot(home)).toEqual({})
  await uninstall(everywhere())
  expect(process.exitCode, output()).toBeFalsy()
})

test("the user's files come back byte for byte, and OpenCode's config is never edited", async () => {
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
  await install(everywhere())
  expect(read(CONFIG)).toBe(config)
  expect(read(NPMRC)).toMatch(/fetch-retries=0.*fetch-retries=5$/s)
  expect(read('.opencode/.npmrc')).toContain('fetch-retries=0')
  await uninstall(everywhere())
  expect(snapshot(home)).toEqual(before)
})

test('a config folder that already has the SDK gets no npm settings', async () => {
  const { home, write } = scratchHome()
  write('.config/opencode/package-lock.json', {
    packages: { '': { dependencies: { '@opencode-ai/plugin': '1' } } },
  })
  await install(targetsOf(['opencode'], []))
  expect(routes('opencode')).toEqual(['setup'])
  expect(existsSync(join(home, NPMRC))).toBe(false)
})

test.each([
  ['.opencode', true],
  ['lib/node_modules/opencode-ai', true],
  ['usr', false],
])(
  "npm settings for all projects go into the program's prefix %s only if that is OpenCode's own",
  async (prefix, own) => {
    const { home, program } = scratchHome()
    vi.stubEnv('PATH', join(program('opencode', `${prefix}/bin`), '..'))
    const before = snapshot(home)
    await install(targetsOf(['opencode'], []))
    expect(existsSync(join(home, prefix, 'etc/npmrc'))).toBe(own)
    vi.stubEnv('PATH', '')
    await uninstall(targetsOf(['opencode'], []))
    expect(snapshot(home)).toEqual(before)
  },
)

test("uninstalling from one host clears that host's folder and leaves the other host served", async () => {
  const { home, write } = scratchHome()
  write(CONFIG, '{}')
  await install(everywhere())
  await uninstall(targetsOf(['opencode'], []))
  expect(snapshot(join(home, '.config/opencode'))).toEqual({ 'opencode.jsonc': '{}' })
  expect(existsSync(join(home, '.dsh/profiles/web/node_modules/toolcall-guard/package.json'))).toBe(
    true,
  )
})

test('a profile that set-up made stays whole once it holds another plugin', async () => {
  const { home, write, read } = scratchHome()
  await install(everywhere())
  const manifest = JSON.parse(read('.dsh/profiles/web/package.json'))
  write('.dsh/profiles/web/package.json', {
    ...manifest,
    dependencies: { ...manifest.dependencies, other: '1' },
  })
  await uninstall(everywhere())
  const left = Object.keys(snapshot(join(home, '.dsh/profiles'))).sort()
  expect(left).toEqual([
    'web',
    'web/cordis.patch.yml',
    'web/package.json',
    'web/pnpm-workspace.yaml',
  ])
})

test('uninstalling frees the hosts of a copy that was deleted by hand', async () => {
  const { home } = scratchHome()
  await install(everywhere())
  rmSync(join(installedCopy(), '..'), { recursive: true })
  await uninstall(everywhere())
  expect(Object.keys(snapshot(home)).filter((path) => path.includes('toolcall-guard'))).toEqual([])
})

test.each(['', '[]', '{"dsh": {"profile": {"bundles": "base"}}}'])(
  'a profile that reads %j is left alone',
  async (text) => {
    const { home, write, output } = scratchHome()
    write('.dsh/profiles/web/package.json', text)
    await install(targetsOf(['dsh'], ['web']))
    expect(output()).toContain('has no list at dsh.profile.bundles')
    expect(snapshot(join(home, '.dsh/profiles/web'))).toEqual({ 'package.json': text })
  },
)

test('a config that does not parse is left alone and named, while the other host is served', async () => {
  const { home, write, output } = scratchHome()
  write(CONFIG, '{\n  "model": oops\n}')
  const before = snapshot(join(home, '.config'))
  await install(everywhere())
  expect(output()).toContain('opencode.jsonc does not parse at line 2: invalid symbol.')
  expect(process.exitCode).toBe(1)
  expect(snapshot(join(home, '.config'))).toEqual(before)
  expect(routes('dsh')).toEqual(['setup', 'setup'])
})

test('set-up gives way to a registration by another route, and says how to remove that', async () => {
  const { write, output } = scratchHome()
  await install(everywhere())
  write(CONFIG, { plugin: ['toolcall-guard'] })
  write('.dsh/cordis.patch.yml', '- insert: [{ id: toolcall-guard, name: /somewhere/dsh.js }]')
  await install(everywhere())
  expect([routes('dsh'), routes('opencode')]).toEqual([['config'], ['config']])
  output()
  await uninstall(everywhere())
  expect(output()).toMatch(/take it out of .*opencode\.jsonc/)
})

test('the copy stays while another DSH home or host still needs it', async () => {
  const { home, output } = scratchHome()
  await install(everywhere())
  vi.stubEnv('DSH_HOME', join(home, 'second'))
  await install(targetsOf(['dsh'], ['web']))
  vi.stubEnv('DSH_HOME', undefined)
  output()
  await uninstall(everywhere())
  expect(output()).toContain(`still used by ${join(home, 'second/profiles/web')}`)
  expect(existsSync(installedCopy())).toBe(true)
  vi.stubEnv('DSH_HOME', join(home, 'second'))
  await uninstall(targetsOf(['dsh'], ['web']))
  expect(snapshot(home)).toEqual({})
})

test('a file that set-up made and the user then edited is kept', async () => {
  const { write, read } = scratchHome()
  await install(everywhere())
  write('.dsh/profiles/web/cordis.patch.yml', '- { id: mine, disabled: true }\n')
  await uninstall(everywhere())
  expect(read('.dsh/profiles/web/cordis.patch.yml')).toContain('mine')
})

test('under npx, the command is not said to be missing from PATH', async () => {
  const { home, program, output } = scratchHome()
  const npx = dirname(program('toolcall-guard', 'node_modules/.bin'))
  vi.stubEnv('PATH', [npx, join(home, '.local/bin')].join(delimiter))
  await install(targetsOf(['opencode'], []))
  expect(output().split('\n')).toContain(`Command: ${join(home, COMMAND)}`)
})

test("another program's file in the command's place is neither replaced nor removed", async () => {
  const { write, read, output } = scratchHome()
  write(COMMAND, 'mine')
  await install(targetsOf(['opencode'], []))
  expect(output()).toContain('Command: node "')
  await uninstall(targetsOf(['opencode'], []))
  expect(read(COMMAND)).toBe('mine')
})

test('a data folder that cannot be made stops set-up before any host is changed', async () => {
  const { home, write } = scratchHome()
  vi.stubEnv('XDG_DATA_HOME', write('a file', ''))
  await expect(install(everywhere())).rejects.toThrow('Could not install to')
  expect(snapshot(home)).toEqual({ 'a file': '' })
})

test.each([
  '\uFEFF{\r\n\t"dependencies": {\r\n\t\t"a": "1"\r\n\t},\r\n\t"dsh": { "profile": { "bundles": ["base"] } }\r\n}',
  '{"dsh":{"profile":{"bundles":[]}},"size":1.0}',
  '{\n    "dependencies": { },\n    "dsh": {"profile": {"bundles": [\n        "base"\n    ]}}\n}\n',
])(
  "a profile's package.json gains only two entries, and comes back as it was (%#)",
  async (text) => {
    const { write, read } = scratchHome()
    write('.dsh/profiles/web/package.json', text)
    for (const _run of [1, 2]) await install(targetsOf(['dsh'], ['web']))
    expect(routes('dsh')).toEqual(['setup'])
    const after = read('.dsh/profiles/web/package.json')
    expect(diffChars(text, after).filter(({ removed }) => removed)).toEqual([])
    await uninstall(targetsOf(['dsh'], ['web']))
    expect(read('.dsh/profiles/web/package.json')).toBe(text)
  },
)

test('linked data and state folders stay linked, and lose only what is ours', async () => {
  const { home, write } = scratchHome()
  for (const name of ['share', 'state']) {
    write(`disk/${name}/mine.txt`, 'mine')
    mkdirSync(join(home, '.local', name), { recursive: true })
    symlinkSync(join(home, 'disk', name), join(home, '.local', name, 'toolcall-guard'), 'junction')
  }
  const before = snapshot(home)
  await install(everywhere())
  write('disk/state/requests.jsonl', '')
  expect(existsSync(join(home, 'disk/share/package/package.json'))).toBe(true)
  await uninstall(everywhere())
  expect(snapshot(home)).toEqual(before)
})

test('on a drive with no links, the profile gets a copy and the command a script', async () => {
  const { home, read } = scratchHome()
  const refusal = vi.spyOn(fs, 'symlinkSync').mockImplementation(() => {
    throw Object.assign(new Error('not supported'), { code: 'EPERM' })
  })
  syncBuiltinESMExports()
  onTestFinished(() => {
    refusal.mockRestore()
    syncBuiltinESMExports()
  })
  for (const _run of [1, 2]) await install(targetsOf(['dsh'], ['web']))
  const copy = join(home, '.dsh/profiles/web/node_modules/toolcall-guard')
  expect(lstatSync(copy).isDirectory()).toBe(true)
  expect(existsSync(join(copy, 'node_modules/yaml/package.json'))).toBe(true)
  expect(read(COMMAND)).toContain('cli.js')
  await uninstall(everywhere())
  expect(snapshot(home)).toEqual({})
})

test('OpenCode 2 gets no npm settings, since it installs nothing', async () => {
  const { home, installHost } = scratchHome()
  installHost('opencode', '2.2.5')
  await install(targetsOf(['opencode'], []))
  expect(Object.keys(snapshot(join(home, '.config/opencode')))).toEqual([
    'plugins',
    'plugins/toolcall-guard.js',
  ])
})
