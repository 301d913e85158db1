import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { snapshot } from '../../scripts/setup/home.ts'
import { configureDsh, runDsh, startDshWeb } from '../../support/dsh.ts'
import { OPENCODE_2, OPENCODE_VERSIONS, openCodeBinary } from '../../support/opencode.ts'
import { createSandbox, waitFor } from '../../support/sandbox.ts'
import { program } from '../../support/tools.ts'
import { playResponses } from '../../support/wire-cases.ts'
import { BOTH_FILES, createMachine, freshClone, stockAdapter } from './machine.ts'

const commandOf = (box) => join(box.home, '.local/bin/toolcall-guard')

/** Paths named after the package and config files that mention it. Hosts' logs and conversations are theirs. */
function tracesIn(box) {
  const mentions = (text) => text?.replaceAll(basename(box.root), '').includes('toolcall-guard')
  return Object.entries(snapshot(box.home))
    .filter(
      ([path, text]) =>
        mentions(path) ||
        (/^(\.config|\.pi\/agent\/extensions|dsh home\/profiles)\//.test(path) && mentions(text)),
    )
    .map(([path]) => path)
}

test('setup.sh serves every host from a fresh clone without pnpm, outlives the clone, and uninstalls', async () => {
  const { box, dsh, succeed, adapter, notices, readByDsh, readByOpenCode, readByPi } =
    await createMachine()
  expect(await readByDsh()).not.toEqual(BOTH_FILES)
  const clone = freshClone()
  expect(await succeed(join(clone, 'setup.sh'), [])).toContain(commandOf(box))
  expect(existsSync(join(clone, 'node_modules/typescript'))).toBe(false)
  expect(await succeed(join(clone, 'setup.sh'), [])).not.toContain('Fetching')
  rmSync(clone, { recursive: true })

  const web = await startDshWeb(box, dsh)
  await waitFor('the web profile to patch', () => adapter() !== stockAdapter()).finally(web.stop)
  expect(await readByDsh()).toEqual(BOTH_FILES)
  for (const version of [OPENCODE_2.version, ...OPENCODE_VERSIONS])
    expect(await readByOpenCode(version)).toEqual(BOTH_FILES)
  expect(await readByPi()).toEqual(BOTH_FILES)

  const copy = join(box.home, '.local/share/toolcall-guard/package')
  renameSync(copy, `${copy} gone`)
  expect(await readByPi()).not.toEqual(BOTH_FILES)
  expect(notices()).toContain('nothing is guarded')
  renameSync(`${copy} gone`, copy)

  await succeed(commandOf(box), ['setup', '--uninstall'])
  expect(adapter()).toBe(stockAdapter())
  expect(tracesIn(box)).toEqual([])
  expect(await readByDsh({ asItIs: true })).not.toEqual(BOTH_FILES)
  expect(await readByOpenCode(OPENCODE_VERSIONS[0])).not.toEqual(BOTH_FILES)
  expect(await readByPi()).not.toEqual(BOTH_FILES)
})

test('setup.ps1 works under PowerShell in paths with spaces and Chinese characters', async () => {
  const { box, succeed, readByDsh, readByOpenCode } = await createMachine({ homeName: '张 三' })
  const script = join(freshClone('工具 [副本] (1)'), 'setup.ps1')
  const env = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' }
  const pwsh = (...args) =>
    [program('pwsh'), ['-NoProfile', '-File', script, ...args], { env }] as const
  await succeed(...pwsh())
  expect(await readByDsh()).toEqual(BOTH_FILES)
  expect(await readByOpenCode(OPENCODE_2.version)).toEqual(BOTH_FILES)
  const refused = await box.run(...pwsh('--profile', '没有 这个'))
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no profile "没有 这个"'),
  })
  await succeed(...pwsh('--uninstall'))
  expect(existsSync(join(box.home, '.local/share/toolcall-guard'))).toBe(false)
})

test('installing and uninstalling leaves the home as it was', async () => {
  const { box, succeed } = await createMachine()
  const before = snapshot(box.home)
  await succeed(join(packageRoot, 'setup.sh'), [])
  expect(snapshot(box.home)).not.toEqual(before)
  await succeed(join(packageRoot, 'setup.sh'), ['--uninstall'])
  expect(snapshot(box.home)).toEqual(before)
})

test("an upgrade replaces the older copy whole, and then the older copy's patch", async () => {
  const { box, succeed, adapter, readByDsh, readByOpenCode } = await createMachine()
  const older = freshClone('older', '0.0.1')
  writeFileSync(join(older, 'dist/obsolete.js'), '')
  appendFileSync(join(older, 'dist/adapter-runtime.js'), '// The older patch.\n')
  await succeed(join(older, 'setup.sh'), [])
  await readByDsh()
  expect(adapter()).toContain('The older patch.')
  expect(await succeed(commandOf(box), ['--version'])).toBe('0.0.1\n')
  await box.cli(['setup'])
  expect(await succeed(commandOf(box), ['--version'])).toBe((await box.cli(['--version'])).stdout)
  expect(existsSync(join(box.home, '.local/share/toolcall-guard/package/dist/obsolete.js'))).toBe(
    false,
  )
  expect(await readByDsh({ asItIs: true })).toEqual(BOTH_FILES)
  expect(adapter()).not.toContain('The older patch.')
  expect(await readByOpenCode(OPENCODE_VERSIONS[0])).toEqual(BOTH_FILES)
  await succeed(commandOf(box), ['setup', '--uninstall'])
  expect(tracesIn(box)).toEqual([])
})

test('--patch-only repairs calls without installing anything, and --uninstall restores the adapter', async () => {
  const { box, succeed, adapter, readByDsh } = await createMachine()
  const before = snapshot(box.home)
  await succeed(join(packageRoot, 'setup.sh'), ['--patch-only'])
  expect(snapshot(box.home)).toEqual(before)
  expect(await readByDsh({ asItIs: true })).toEqual(BOTH_FILES)
  await succeed(join(packageRoot, 'setup.sh'), ['--uninstall'])
  expect(adapter()).toBe(stockAdapter())
})

test('set-up mentions a conversation that stock DSH has broken', async () => {
  const { box, dsh } = await createMachine()
  const reads = BOTH_FILES.map((file) => callTool('read', { file_path: file }))
  const server = await startScriptedServer(playResponses([...reads, say('Done.')]))
  onTestFinished(server.close)
  configureDsh(box, server)
  await runDsh(box, dsh, 'Read the files.')
  expect((await box.cli(['setup'])).stdout).toMatch(/1 stored conversation has/)
})

test('offline, OpenCode tries for its SDK once in each config folder and does not wait to try again', async () => {
  const { box, registry, readByOpenCode } = await createMachine()
  // npm would take this for the project, and look for its settings there.
  writeFileSync(join(box.home, 'package.json'), '{}')
  await box.cli(['setup', '--host', 'opencode'])
  expect(await readByOpenCode(OPENCODE_VERSIONS[0])).toEqual(BOTH_FILES)
  expect(registry.attempts()).toBe(1)

  const binary = join(box.home, '.opencode/bin/opencode')
  cpSync(openCodeBinary(OPENCODE_VERSIONS[0]), binary)
  await box.cli(['setup', '--host', 'opencode'], { env: { PATH: dirname(binary) } })
  box.write('.opencode/command/hello.md', 'Say hello.')
  expect(await readByOpenCode(OPENCODE_VERSIONS[0], { program: binary })).toEqual(BOTH_FILES)
  // The user's config folder, ~/.opencode and the project's.
  expect(registry.attempts()).toBe(1 + 3)
})

test('with no registry, setup.sh says why a bare clone fails, and installs from one that has its dependencies', async () => {
  const { box, registry, succeed, notices, readByDsh, readByOpenCode } = await createMachine()
  const clone = freshClone()
  const script = join(clone, 'setup.sh')
  const refused = await box.run(script, [], {
    env: { ...registry.env, npm_config_fetch_retries: '0' },
  })
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"Offline" in docs/install.md'),
  })
  await succeed('npm', ['ci', '--omit=dev'], { cwd: clone })
  await succeed(script, [], { env: registry.env })
  rmSync(clone, { recursive: true })

  // Only a settings file makes the plugin load its parser and validator.
  mkdirSync(join(box.home, '.config/toolcall-guard'))
  writeFileSync(
    join(box.home, '.config/toolcall-guard/config.jsonc'),
    '{ /* 设置 */ "misspelt": 1, }',
  )
  for (const read of [
    readByDsh,
    ...OPENCODE_VERSIONS.map((version) => () => readByOpenCode(version)),
  ]) {
    expect(await read()).toEqual(BOTH_FILES)
    expect(notices()).toContain('unknown setting "misspelt"')
  }
})

test('--demo shows the difference with no host, and leaves nothing behind', async () => {
  const box = createSandbox()
  const env = { TMPDIR: box.work, npm_config_cache: join(box.root, 'npm') }
  const { code, stdout, stderr } = await box.run(join(packageRoot, 'setup.sh'), ['--demo'], {
    env,
    timeout: 550_000,
  })
  expect(code, stderr).toBe(0)
  expect(stdout).toMatch(/Without the plugin\n.*[12] of 3.*\n.*call_0, call_0\n.*IDs repeat/)
  expect(stdout).toMatch(/With the plugin\n.*3 of 3.*\n.*\n.*every ID is unique/)
  expect(readdirSync(box.work).filter((name) => name.startsWith('toolcall-guard'))).toEqual([])
  expect(snapshot(box.home)).toEqual({})
})
