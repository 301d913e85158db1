import { readdirSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { applyPatch } from 'diff'
import { expect, onTestFinished, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { patchAdapter } from '../../../plugin/patch/apply.ts'
import { backupOf } from '../../../plugin/patch/files.ts'
import { put, putPiAi, read } from '../../support/adapter.ts'
import { adapterOf, copyDsh, stockDsh } from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { program } from '../../support/tools.ts'
import { lockAdapter, OBEYING_MODES } from './play.ts'

const ORIGINAL = read(adapterOf(stockDsh()))
const freshAdapter = (text = ORIGINAL) => putPiAi(createSandbox().root, { text })
const PATCHED = patchAdapter(freshAdapter()).after
const filesBeside = (file: string) =>
  readdirSync(dirname(file)).filter((name) => name !== basename(file))

function cliUnder(under: string[], args: string[]) {
  const [command, ...rest] = [...under, program('node'), join(packageRoot, 'dist/cli.js'), ...args]
  return createSandbox().run(command, rest)
}

test('the commands find the DSH on PATH, patch it and restore it', async () => {
  const install = copyDsh()
  const file = adapterOf(install)
  const box = createSandbox()
  const output = async (...args: string[]) => {
    const { code, stdout, stderr } = await box.cli(args, {
      env: { PATH: join(install, 'node_modules/.bin') + delimiter },
    })
    expect([code, stderr]).toEqual([0, ''])
    return stdout
  }

  expect(await output('status')).toContain('DSH 0.2.1-rc.2, pi-ai 1.3.0: not patched')
  const diff = (await output('patch', '--dry-run')).replace(`Would patch ${file}\n`, '')
  expect([read(file), applyPatch(ORIGINAL, diff)]).toEqual([ORIGINAL, PATCHED])

  expect(await output('patch')).toContain(`Patched ${file}`)
  expect(await output('patch')).toBe(`Already patched ${file}\n`)
  expect([read(file), read(adapterOf(stockDsh()))]).toEqual([PATCHED, ORIGINAL])
  const status = {
    state: 'patched',
    piAiVersion: '1.3.0',
    tested: true,
    writable: true,
    problem: null,
  }
  expect(JSON.parse(await output('status', '--json')).adapters).toEqual([
    { file, dshVersion: '0.2.1-rc.2', ...status },
  ])

  expect(await output('restore')).toContain(`Restored ${file}`)
  expect(await output('restore')).toBe(`Nothing to restore in ${file}\n`)
  expect(read(file)).toBe(ORIGINAL)
})

test.each([
  ['patch', 1],
  ['restore', 0],
])('with no DSH, %s says how to name one and exits with %i', async (command, exitCode) => {
  const { code, stdout, stderr } = await createSandbox().cli([command], { env: { PATH: '' } })
  expect([code, stdout + stderr]).toEqual([
    exitCode,
    expect.stringMatching(/Found no install.*--adapter/s),
  ])
})

test.each(['patch', 'restore', 'status'])(
  '%s fails with cause and remedy on a missing file',
  async (command) => {
    const { code, stderr } = await createSandbox().cli([command, '--adapter', 'missing.js'])
    expect([code, stderr]).toEqual([1, expect.stringMatching(/no such file.*Give the path/s)])
  },
)

test('patch says how to get access to a read-only adapter', async () => {
  const file = freshAdapter()
  onTestFinished(lockAdapter(file))
  const { code, stderr } = await cliUnder(OBEYING_MODES, ['patch', '--adapter', file])
  expect([code, stderr, read(file)]).toEqual([
    1,
    expect.stringMatching(/read-only.*sudo/s),
    ORIGINAL,
  ])
})

test.each([
  ['the backup', ORIGINAL.length - 1000, 0],
  ['the adapter', PATCHED.length - 1000, 1],
])(
  'when space runs out in writing %s, no part of a file is left',
  async (_name, bytes, backups) => {
    const file = freshAdapter()
    const { code, stderr } = await cliUnder(
      ['prlimit', `--fsize=${bytes}`],
      ['patch', '--adapter', file],
    )
    expect([code, stderr, read(file)]).toEqual([
      1,
      expect.stringMatching(/it is unchanged.*free space/s),
      ORIGINAL,
    ])
    expect(filesBeside(file).map((name) => read(join(dirname(file), name)))).toEqual(
      Array(backups).fill(ORIGINAL),
    )
  },
)

test.each([
  ['patch', ORIGINAL, PATCHED, 14],
  ['restore', PATCHED, ORIGINAL, 8],
])(
  'a kill at any step of %s leaves a whole adapter, and the next run finishes',
  async (command, from, to, steps) => {
    const box = createSandbox()
    const NODE_OPTIONS = `--import=${pathToFileURL(join(import.meta.dirname, 'kill-at-step.mjs'))}`
    let step = 0
    for (; step < 30; step++) {
      const file = freshAdapter(from)
      if (command === 'restore') put(backupOf(file), ORIGINAL)
      const { code } = await box.cli([command, '--adapter', file], {
        env: { NODE_OPTIONS, KILL_AT_STEP: step },
      })
      if (code === 0) break
      expect(code).toBeNull()
      expect([from, to]).toContain(read(file))
      if (read(file) === PATCHED) expect(read(backupOf(file))).toBe(ORIGINAL)

      expect(await box.cli([command, '--adapter', file])).toMatchObject({ code: 0 })
      expect([read(file), filesBeside(file)]).toEqual([
        to,
        to === PATCHED ? [basename(backupOf(file))] : [],
      ])
    }
    expect(step).toBe(steps)
  },
)
