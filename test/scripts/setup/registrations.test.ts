import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { hostNamed } from '../../../scripts/hosts/index.ts'
import { scratchHome } from './home.ts'

const CONFIG = '.config/opencode/opencode.jsonc'
const findRegistrations = (host) => hostNamed(host).registrations()

test.each([
  'toolcall-guard',
  'toolcall-guard@0.1.0',
  '/downloads/toolcall-guard-0.1.0.tgz',
  'git+https://example.com/me/toolcall-guard.git#main',
  'C:\\src\\toolcall-guard',
  ['/src/toolcall-guard', {}],
])('OpenCode plugin entry %j counts as a registration', (entry) => {
  const file = scratchHome().write(CONFIG, { plugin: ['other', entry] })
  expect(findRegistrations('opencode')).toMatchObject([{ route: 'config', file }])
})

test('a clone under another name is known by its package.json', () => {
  const { write } = scratchHome()
  write('我的 clone/package.json', { name: 'toolcall-guard' })
  const entry = pathToFileURL(write('我的 clone/dist/opencode.js', '')).href
  for (const spec of [entry, '../../我的 clone']) {
    write(CONFIG, { plugin: [spec] })
    expect(findRegistrations('opencode')).toHaveLength(1)
  }
})

test('comments, look-alike names and odd entries are not registrations', () => {
  const { write } = scratchHome()
  const others = ['toolcall-guard-extra', '/src/toolcall-guard/other.js', 'file:///a%2Fb', null, 7]
  write(CONFIG, `{\n// "plugin": ["toolcall-guard"]\n"plugin": ${JSON.stringify(others)},\n}`)
  write(
    '.dsh/cordis.patch.yml',
    '# - insert: [{ id: toolcall-guard }]\n- id: toolcall-guard\n  config: !!js f()\n',
  )
  expect([...findRegistrations('opencode'), ...findRegistrations('dsh')]).toEqual([])
})

test("OpenCode's own placeholders are no fault, even outside quotes", () => {
  const file = scratchHome().write(
    CONFIG,
    '{"server": {"port": {env:PORT}}, "plugin": ["{env:HOME}/toolcall-guard"]}',
  )
  expect(hostNamed('opencode').registrar.registrationsIn(dirname(file))).toHaveLength(1)
})

test('DSH bundles and inserted entries are told apart', () => {
  const { write } = scratchHome()
  const patch = write(
    '.dsh/cordis.patch.yml',
    '\uFEFF# 插件\r- insert:\r\n    - name: toolcall-guard/dsh\r\n',
  )
  const manifest = write('.dsh/profiles/web/package.json', {
    dependencies: { 'toolcall-guard': 'file:x.tgz' },
    dsh: { profile: { bundles: ['toolcall-guard'] } },
  })
  expect(findRegistrations('dsh')).toMatchObject([
    { route: 'config', file: patch },
    { route: 'plugin manager', file: manifest, profile: 'web' },
  ])
})

test.each([
  ['opencode', CONFIG, '{\r\n  "a": 1\r\n  "b": 2\r\n}', 'line 3: comma expected'],
  ['opencode', CONFIG, Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
  ['dsh', '.dsh/cordis.patch.yml', '- id: a\n  id: b\n', 'line 2'],
  ['dsh', '.dsh/profiles/web/package.json', '{\n// a comment\n}', 'line 2'],
])('a file of %s that does not parse is named with its line (%#)', (host, path, content, cause) => {
  const file = scratchHome().write(path, content)
  expect(() => findRegistrations(host)).toThrow(file)
  expect(() => findRegistrations(host)).toThrow(cause)
})

test("OpenCode 2's list of plugins counts too", () => {
  scratchHome().write(CONFIG, { plugins: ['other', { package: 'toolcall-guard', options: {} }] })
  expect(findRegistrations('opencode')).toHaveLength(1)
})

test.each([
  [{ packages: ['npm:other', 'npm:toolcall-guard@0.2.0'] }, 'pi remove npm:toolcall-guard@0.2.0'],
  [{ packages: [{ source: 'git:example.com/me/toolcall-guard.git@v1' }] }, 'pi remove git:'],
  [{ packages: ['../../my clone'] }, 'take it out of "packages"'],
  [{ extensions: ['~/my clone/dist/pi.js'] }, `take it out of`],
])("pi's settings %j count as a registration", (settings, step) => {
  const { write, home } = scratchHome()
  write('my clone/package.json', { name: 'toolcall-guard' })
  write('.pi/agent/settings.json', settings)
  expect(findRegistrations('pi')).toMatchObject([
    { file: join(home, '.pi/agent/settings.json'), howToRemove: expect.stringContaining(step) },
  ])
})
