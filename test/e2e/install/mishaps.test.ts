/** Set-up when it is killed, started twice, or meets a file that it may not write. */
import { chmodSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { snapshot } from '../../scripts/setup/home.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { program } from '../../support/tools.ts'
import { OBEYING_MODES } from '../patch/play.ts'

/** Set KILL_STRIDE=1 to try every step. */
const STRIDE = Number(process.env.KILL_STRIDE ?? 5)
const MOST_CHANGES = 100

function homeWithHosts() {
  const box = createSandbox()
  for (const folder of ['.dsh/profiles', '.config/opencode', '.pi/agent', '.local/share'])
    mkdirSync(join(box.home, folder), { recursive: true })
  return box
}

test('uninstalling after a kill at any step leaves the home as it was', async () => {
  const box = homeWithHosts()
  writeFileSync(join(box.home, '.config/opencode/.npmrc'), 'fund=false\n')
  const before = snapshot(box.home)
  const NODE_OPTIONS = `--import ${new URL('kill-at-change.mjs', import.meta.url)}`
  let kills = 0
  for (let step = 0; step < MOST_CHANGES; step += STRIDE) {
    const { code } = await box.cli(['setup'], {
      env: { NODE_OPTIONS, KILL_AT_CHANGE: String(step) },
    })
    const removal = await box.cli(['setup', '--uninstall'])
    expect([step, removal.stderr, snapshot(box.home)]).toEqual([step, '', before])
    if (code === 0) break
    kills++
  }
  expect(kills * STRIDE).toBeGreaterThan(30)
})

test('set-ups that run at once all succeed, and one uninstall takes back all', async () => {
  const box = homeWithHosts()
  const before = snapshot(box.home)
  const runs = await Promise.all(
    ['dsh', 'opencode', 'pi'].map((host) => box.cli(['setup', '--host', host])),
  )
  expect(runs).toMatchObject(Array(3).fill({ code: 0 }))
  await box.cli(['setup', '--uninstall'])
  expect(snapshot(box.home)).toEqual(before)
})

test('a read-only linked .npmrc is left alone, and OpenCode still gets the plugin', async () => {
  const box = homeWithHosts()
  const stored = box.write('store/npmrc', 'fund=false\n')
  chmodSync(stored, 0o444)
  symlinkSync(stored, join(box.home, '.config/opencode/.npmrc'))
  const before = [snapshot(box.home), snapshot(box.work)]
  const [command, ...words] = [
    ...OBEYING_MODES,
    program('node'),
    join(packageRoot, 'dist/cli.js'),
    'setup',
  ]
  const { code, stdout } = await box.run(command, words)
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/skip .*\.npmrc\s+is\s+read-only.*fetch-retries=0/s),
  ])
  expect(existsSync(join(box.home, '.config/opencode/plugins/toolcall-guard.js'))).toBe(true)
  await box.run(command, [...words, '--uninstall'])
  expect([snapshot(box.home), snapshot(box.work)]).toEqual(before)
})
