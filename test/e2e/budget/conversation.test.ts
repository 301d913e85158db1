import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { prefilled, startBed } from '../../support/bed.ts'
import { HOSTS } from '../../support/hosts.ts'
import { codingSteps, faultsIn, TASK, work } from '../../support/work.ts'

let bed: Awaited<ReturnType<typeof startBed>>
beforeAll(async () => {
  bed = await startBed(4096)
})
afterAll(() => bed.stop())

describe.each([4096, 8192, 16_384, 32_768])('on Ollama at %i', (window) => {
  beforeAll(() => bed.resize(window))

  describe.each(HOSTS)('$name', (host) => {
    test.each([undefined, window])(
      'finishes 30 steps untruncated with the declared window %s',
      async (declared) => {
        const { seen, chats, stderr } = await work(bed, host, codingSteps(), { declared })
        expect(chats()).toHaveLength(31)
        expect(faultsIn(seen)).toEqual([])
        for (const { prompt, before } of chats())
          expect(prompt).toContain(before?.showsIfWhole ?? TASK)
        expect(seen.filter(({ purpose }) => purpose === 'compaction')).toEqual([])
        expect(prefilled(seen)).toBeLessThanOrEqual(45_000)
        expect(stderr.match(/toolcall-guard: (?!(already )?patched)\w+/g)).toEqual([
          'toolcall-guard: fitting',
        ])
        if (window === 4096) expect(chats()[0].tokens.length).toBeLessThanOrEqual(2200)
      },
    )
  })
})

test.each(HOSTS)(
  '$name sends its first request unchanged at 32,768, but for the cap',
  async (host) => {
    await bed.resize(32_768)
    const first = async (plugin) => {
      const { chats, box } = await work(bed, host, [], { plugin })
      const { max_tokens: _cap, max_completion_tokens: _otherCap, ...request } = chats()[0].request
      return JSON.stringify(request).replaceAll(box.root, '')
    }
    expect(await first(true)).toBe(await first(false))
  },
)
