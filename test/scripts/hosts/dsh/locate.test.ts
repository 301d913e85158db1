import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { installAt, rememberPatched } from '../../../../plugin/hosts/dsh/install.ts'
import { findDshInstalls } from '../../../../scripts/hosts/dsh/locate.ts'
import { link, put, putDsh, putPackage, putPiAi, scratchFolder } from '../../../support/adapter.ts'

beforeEach(() => {
  vi.stubEnv('XDG_STATE_HOME', scratchFolder())
})

/** Searches a machine that lies wholly inside `root`. */
function find(root, variables = {}) {
  const env = Object.fromEntries(
    Object.entries(variables).map(([name, path]) => [name, join(root, path)]),
  )
  const machine = {
    env,
    home: join(root, 'home'),
    cwd: join(root, 'project/src'),
    node: join(root, 'node/bin/node'),
  }
  return findDshInstalls(join(root, 'dsh-home'), machine)
}

const adaptersIn = (root, variables) => find(root, variables).map(({ adapter }) => adapter)

test.each([
  ['npm beside Node', 'node/lib', {}],
  ['npm beside Node on Windows', 'node/bin', {}],
  ['npm with a prefix', 'prefix/lib', { NPM_CONFIG_PREFIX: 'prefix' }],
  ['npm in the home', 'home/.npm-global/lib', {}],
  ['npm on Windows', 'Roaming/npm', { APPDATA: 'Roaming' }],
  ['npx', 'home/.npm/_npx/1e7f6d9597241db0', {}],
  ['npx on Windows', 'Local (中文)/npm-cache/_npx/1e7f', { LOCALAPPDATA: 'Local (中文)' }],
  ['pnpm on Linux', 'home/.local/share/pnpm/global/5', {}],
  ['pnpm on macOS', 'home/Library/pnpm/global/5', {}],
  ['pnpm on Windows', 'Local/pnpm/global/5', { LOCALAPPDATA: 'Local' }],
  ['pnpm with a folder for each package', 'pnpm/global/v11/3a9c', { PNPM_HOME: 'pnpm' }],
  ['pnpm dlx', 'home/.cache/pnpm/dlx/3a9c/pkg', {}],
  ['the project around the working folder', 'project', {}],
])('an install by %s is found', (_name, project, variables) => {
  const root = scratchFolder()
  const { folder, adapter } = putDsh(join(root, project))
  expect(find(root, variables)).toEqual([{ folder, adapter, version: '0.1.0-rc.8' }])
})

test.each([
  [
    'npm for sh',
    'dsh',
    'exec node  "$basedir/../odd place/node_modules/@deepseek-ai/dsh/lib/bin.js" "$@"',
  ],
  [
    'pnpm for sh',
    'dsh',
    `exec node "$basedir_abs"/'../odd place/node_modules/@deepseek-ai/dsh/lib/bin.js' "$@"`,
  ],
  [
    'npm for cmd',
    'dsh.cmd',
    '"%_prog%"  "%dp0%\\..\\odd place\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js" %*\r\n',
  ],
  [
    'pnpm for cmd',
    'dsh.cmd',
    'node  "%~dp0\\..\\odd place\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js" %*\r\n',
  ],
  [
    'a user',
    'dsh',
    '#!/bin/sh\nexec node "ROOT/odd place/node_modules/@deepseek-ai/dsh/lib/bin.js" "$@"',
  ],
  [
    'a user, unquoted',
    'dsh',
    '#!/bin/sh\nexec node ROOT/alias/node_modules/@deepseek-ai/dsh/lib/bin.js "$@"',
  ],
])('a launcher on PATH written by %s leads to its install', (_name, command, script) => {
  const root = scratchFolder()
  const { adapter } = putDsh(join(root, 'odd place'))
  link(join(root, 'odd place'), join(root, 'alias'))
  put(join(root, 'bin', command), script.replace('ROOT', root))
  expect(adaptersIn(root, { PATH: 'bin' })).toEqual([adapter])
})

test('a link on PATH and the link in DSH_HOME each lead to the install, which is listed once', () => {
  const root = scratchFolder()
  const { folder, entry, adapter } = putDsh(join(root, 'elsewhere'))
  mkdirSync(join(root, 'bin'))
  symlinkSync(entry, join(root, 'bin/dsh'))
  expect(adaptersIn(root, { PATH: 'bin' })).toEqual([adapter])
  link(folder, join(root, 'dsh-home/profiles/node_modules/@deepseek-ai/dsh'))
  expect(adaptersIn(root, {})).toEqual([adapter])
  expect(adaptersIn(root, { PATH: 'bin' })).toEqual([adapter])
})

test('another program called dsh, and a link to a deleted install, are passed over', () => {
  const root = scratchFolder()
  put(join(root, 'bin/dsh'), Buffer.alloc(100_000))
  link(join(root, 'deleted'), join(root, 'dsh-home/profiles/node_modules/@deepseek-ai/dsh'))
  expect(find(root, { PATH: 'bin' })).toEqual([])
})

test('with isolated packages, the pi-ai that DSH depends on is chosen over a nearer one', () => {
  const root = scratchFolder()
  const dsh = putPackage(join(root, 'project'), '@deepseek-ai/dsh')
  putPiAi(join(root, 'project'))
  const base = putPackage(join(root, 'store/base'), '@deepseek-ai/dsh-base')
  const plugin = putPackage(join(root, 'store/plugin'), '@deepseek-ai/dsh-llm-pi-ai')
  link(base, join(dsh, 'node_modules/@deepseek-ai/dsh-base'))
  link(plugin, join(root, 'store/base/node_modules/@deepseek-ai/dsh-llm-pi-ai'))
  const used = putPiAi(join(root, 'store/plugin'), { version: '0.79.0', folder: 'providers' })
  expect(adaptersIn(root, {})).toEqual([used])
})

test('an install that the plugin has patched is found wherever it is, until it is deleted', () => {
  const root = scratchFolder()
  const { folder, adapter } = putDsh(join(root, 'a checkout'))
  expect(find(root)).toEqual([])
  rememberPatched(installAt(folder))
  expect(adaptersIn(root)).toEqual([adapter])
  rmSync(folder, { recursive: true })
  expect(find(root)).toEqual([])
})

test.each([
  ['an environment', 'bin/dsh', 'lib/python3.12/site-packages', '0.2.1rc2', '0.2.1-rc.2'],
  ['an environment on Windows', 'Scripts/dsh.exe', 'Lib/site-packages', '0.1.2a3', '0.1.2-alpha.3'],
  ['a target folder', 'bin/dsh', '.', '0.3.0', '0.3.0'],
])('the single executable that pip put in %s is found', (_name, command, site, wheel, version) => {
  const root = scratchFolder()
  put(join(root, 'py', command), 'from deepseek_harness_runtime import main')
  put(join(root, 'py', site, `deepseek_harness_runtime_bin-${wheel}.dist-info/METADATA`), '')
  expect(find(root, { PATH: dirname(join('py', command)) })).toEqual([
    { folder: join(root, 'py', site, 'deepseek_harness_runtime'), version, isExecutable: true },
  ])
})
