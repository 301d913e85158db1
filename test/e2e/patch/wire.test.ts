import { beforeAll, describe, expect, test } from 'vitest'
import { read } from '../../support/adapter.ts'
import {
  adapterOf,
  copyDsh,
  DSH_02,
  DSH_015,
  DSH_RC6,
  DSH_RC8,
  dshExecutable,
  stockDsh,
} from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import {
  CASES,
  expectRepaired,
  expectRight,
  FEW,
  lockAdapter,
  OBEYING_MODES,
  play,
} from './play.ts'

test.each(FEW)('stock DSH gets $name wrong', async (wireCase) => {
  const outcome = await play(stockDsh(), wireCase)
  expect(() => expectRight(outcome, wireCase)).toThrow()
})

describe.each([
  [DSH_02, CASES],
  [DSH_015, CASES],
  [DSH_RC8, FEW],
  [DSH_RC6, FEW],
])('DSH %s with the plugin', (version, cases) => {
  let install: string
  let adapter: string
  beforeAll(() => {
    install = copyDsh(version)
    adapter = adapterOf(install)
  })

  test.each(cases)('$name', async (wireCase) => {
    const isStock = read(adapter) === read(adapterOf(stockDsh(version)))
    const outcome = await play(install, wireCase, { plugin: true, version })
    expectRepaired(outcome, wireCase)
    expect(outcome.patchLines).toEqual([`${isStock ? 'patched' : 'already patched'} ${adapter}`])
    expect(outcome.stderr).not.toMatch(/^toolcall-guard: .*(could not|cannot)/m)
  })
})

describe.each([DSH_02, DSH_015])('DSH %s', (version) => {
  let install: string
  beforeAll(() => {
    install = copyDsh(version)
  })

  describe('with the plugin and a read-only adapter', () => {
    beforeAll(() => lockAdapter(adapterOf(install)))

    test.each(FEW)('$name', async (wireCase) => {
      const outcome = await play(install, wireCase, { plugin: true, version, under: OBEYING_MODES })
      expectRepaired(outcome, wireCase)
      expect(outcome.patchLines).toEqual([
        expect.stringMatching(/^skipped .*read-only.*repaired in process/),
      ])
      expect(read(adapterOf(install))).toBe(read(adapterOf(stockDsh(version))))
    })
  })

  describe('with the one-shot patch alone', () => {
    beforeAll(async () => {
      const patched = await createSandbox().cli(['patch', '--adapter', adapterOf(install)])
      expect(patched).toMatchObject({ code: 0 })
    })

    test.each(FEW)('$name', async (wireCase) => {
      expectRepaired(await play(install, wireCase, { version }), wireCase)
    })
  })
})

test.each(FEW)('the single executable is served in process: $name', async (wireCase) => {
  const outcome = await play(dshExecutable(), wireCase, { plugin: true })
  expectRepaired(outcome, wireCase)
  expect(outcome.patchLines).toEqual([expect.stringMatching(/single executable.*in process/)])
})
