import { existsSync, rmSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { configureOpenCode, OPENCODE_2, OPENCODE_VERSIONS } from '../../support/opencode.ts'
import { BOTH_FILES, createMachine, freshClone, gitUrl, tarball } from './machine.ts'

/** What the docs advise for an offline OpenCode that set-up has not prepared. */
const NO_RETRIES = { env: { npm_config_fetch_retries: '0' } }

const dshPlugin = (...args) => ['dsh', ['plugin', '--profile', 'headless', ...args]] as const

test('a global npm install of the tarball sets up the hosts', async () => {
  const { box, succeed, readByDsh, readByOpenCode } = await createMachine()
  const prefix = join(box.root, 'global')
  box.env.PATH = join(prefix, 'bin') + delimiter + box.env.PATH
  await succeed('npm', ['install', '-g', '--prefix', prefix, tarball()])
  expect(await succeed('toolcall-guard', ['setup'])).toContain(
    `Command: ${join(prefix, 'bin/toolcall-guard')}`,
  )
  expect(existsSync(join(box.home, '.local/bin'))).toBe(false)
  rmSync(prefix, { recursive: true })
  expect(await readByDsh()).toEqual(BOTH_FILES)
  expect(await readByOpenCode(OPENCODE_VERSIONS[0])).toEqual(BOTH_FILES)
})

test('npm install from a git URL gives a command that sets up DSH', async () => {
  const { box, succeed, readByDsh } = await createMachine()
  box.write('package.json', '{}')
  await succeed('npm', ['install', '--allow-git=all', gitUrl()])
  await succeed('npx', ['toolcall-guard', 'setup', '--profile', 'headless'])
  rmSync(join(box.work, 'node_modules'), { recursive: true })
  expect(await readByDsh()).toEqual(BOTH_FILES)
  expect(existsSync(join(box.dshHome, 'profiles/web'))).toBe(false)
})

test.each([
  ['folder', () => `file:${freshClone()}`],
  ['git URL', gitUrl],
])('dsh plugin add installs from a %s', async (_kind, spec) => {
  const { succeed, readByDsh } = await createMachine({ withPnpm: true })
  await succeed(...dshPlugin('add', spec()))
  expect(await readByDsh()).toEqual(BOTH_FILES)
})

test('dsh plugin add links a bare folder, which works once it has its dependencies', async () => {
  const { succeed, readByDsh } = await createMachine({ withPnpm: true })
  const clone = freshClone()
  await succeed('npm', ['ci', '--omit=dev'], { cwd: clone })
  await succeed(...dshPlugin('add', clone))
  expect(await readByDsh()).toEqual(BOTH_FILES)
})

test('dsh plugin add with a tarball and set-up can follow each other in either order', async () => {
  const { box, succeed, readByDsh } = await createMachine({ withPnpm: true })
  const setup = async (...args) =>
    (await box.cli(['setup', '--profile', 'headless', ...args])).stdout
  await setup()
  await succeed(...dshPlugin('add', tarball()))
  expect(await setup()).toContain('dsh plugin --profile headless remove toolcall-guard')
  expect(await setup('--uninstall')).toContain('Removed')
  expect(await readByDsh()).toEqual(BOTH_FILES)
  await succeed(...dshPlugin('remove', 'toolcall-guard'))
  await setup()
  await succeed(...dshPlugin('install'))
  expect(await readByDsh()).toEqual(BOTH_FILES)
})

test('OpenCode loads a folder, also when set-up has registered the plugin already', async () => {
  const { box, url, succeed, readByOpenCode } = await createMachine()
  const clone = freshClone()
  await succeed('npm', ['ci', '--omit=dev'], { cwd: clone })
  configureOpenCode(box, { url, config: { plugin: [clone] } })
  for (const version of [OPENCODE_2.version, ...OPENCODE_VERSIONS])
    expect(await readByOpenCode(version, NO_RETRIES)).toEqual(BOTH_FILES)
  configureOpenCode(box, { url })
  await box.cli(['setup', '--host', 'opencode'])
  configureOpenCode(box, { url, config: { plugin: [clone] } })
  expect(await readByOpenCode(OPENCODE_VERSIONS[0])).toEqual(BOTH_FILES)
})

test.each([
  ['tarball', () => `file:${tarball()}`],
  ['git URL', gitUrl],
])('opencode plugin installs from a %s, and needs it no more', async (_kind, makeSource) => {
  const { box, succeed, readByOpenCode } = await createMachine()
  const source = makeSource()
  // Only with the name does OpenCode find its cached copy, and not fetch the package again at every start.
  await succeed('opencode', ['plugin', `toolcall-guard@${source}`, '-g'])
  // That command exits while it installs OpenCode's SDK, and the next start would wait a minute for its lock.
  rmSync(join(box.home, '.local/state/opencode/locks'), { recursive: true, force: true })
  rmSync(fileURLToPath(source.replace('git+', '')), { recursive: true })
  expect((await box.cli(['setup', '--host', 'opencode'])).stdout).toContain('and left so')
  expect(await readByOpenCode(OPENCODE_VERSIONS[0], NO_RETRIES)).toEqual(BOTH_FILES)
})

test('set-up gives way to "pi install", and the command that it names removes that', async () => {
  const { box, succeed, readByPi } = await createMachine()
  const setup = async () => (await box.cli(['setup', '--host', 'pi'])).stdout
  await setup()
  await succeed('pi', ['install', packageRoot])
  const [, removal] = /and left so.* run "(.*)"/.exec(await setup())
  expect(existsSync(join(box.home, '.pi/agent/extensions/toolcall-guard.js'))).toBe(false)
  expect(await readByPi()).toEqual(BOTH_FILES)
  await succeed('sh', ['-c', removal])
  expect(await setup()).toContain('pi: registered in')
})
