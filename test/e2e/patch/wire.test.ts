import { beforeAll, describe, expect, test } from 'vitest'
import { read } from '../../support/adapter.ts'
import { adapterOf, copyDsh, stockDsh } from '../../support/dsh.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { CASES, expectRepaired, expectRight, lockAdapter, OBEYING_MODES, play } from './play.ts'

test('stock DSH gets 6 of the 15 cases right', async () => {
  const right = []
  for (const wireCase of CASES) {
    const outcome = await play(stockDsh(), wireCase)
    try {
      expectRight(outcome, wireCase)
      right.push(wireCase.name)
    } catch {}
  }
  expect(CASES).toHaveLength(15)
  expect(right).toEqual([
    'healthy-interleaved',
    'name-on-every-fragment',
    'missing-index',
    'call-ends-in-stop',
    'mistral-ids',
    'sloppy-but-complete',
  ])
})

describe.each(['0.1.0-rc.8', '0.1.0-rc.6'])('DSH %s with the plugin', (version) => {
  let install: string
  beforeAll(() => {
    install = copyDsh(version)
  })

  test.each(CASES)('$name', async (wireCase) => {
    const state =
      read(adapterOf(install)) === read(adapterOf(stockDsh(version)))
        ? 'patched'
        : 'already patched'
    const outcome = await play(install, wireCase, { plugin: true })
    expectRepaired(outcome, wireCase)
    expect(outcome.patchLines).toEqual([`${state} ${adapterOf(install)}`])
  })
})

describe('DSH with the one-shot patch alone', () => {
  let install: string
  beforeAll(async () => {
    install = copyDsh()
    expect(await createSandbox().cli(['patch', '--adapter', adapterOf(install)])).toMatchObject({
      code: 0,
    })
  })

  test.each(CASES)('$name', async (wireCase) => {
    expectRepaired(await play(install, wireCase), wireCase)
  })
})

describe('DSH with the plugin and a read-only adapter', () => {
  let install: string
  beforeAll(() => {
    install = copyDsh()
    return lockAdapter(adapterOf(install))
  })

  test.each(CASES)('$name', async (wireCase) => {
    const outcome = await play(install, wireCase, { plugin: true, under: OBEYING_MODES })
    expectRepaired(outcome, wireCase)
    expect(outcome.patchLines).toEqual([
      expect.stringMatching(/^skipped .*read-only.*repaired in process/),
    ])
    expect(read(adapterOf(install))).toBe(read(adapterOf(stockDsh())))
  })
})
