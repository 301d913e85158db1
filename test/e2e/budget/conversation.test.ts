import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { prefilled, startBed, tokenize } from '../../support/bed.ts'
import { configureDsh, copyDsh, DSH, DSH_015, runDsh } from '../../support/dsh.ts'
import { HOSTS } from '../../support/hosts.ts'
import { OLD_OPENCODE, OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { codingSteps, faultsIn, plainBed, TASK, work } from '../../support/work.ts'

const EARLIER_DSH = {
  ...DSH,
  name: 'DSH 0.1.5',
  configure(box, { url, plugin = true, declared }) {
    const model = declared ? { contextWindow: declared } : {}
    configureDsh(box, { url, plugin, model, version: DSH_015 })
    return (task, options) => runDsh(box, copyDsh(DSH_015), task, options)
  },
}

let bed: Awaited<ReturnType<typeof startBed>>
beforeAll(async () => {
  bed = await startBed(4096)
})
afterAll(() => bed.stop())

const unlimited = new Map()

/** With no limit each request only adds to the one before, so the last holds all that is prefilled. */
async function unlimitedPrefill(host) {
  if (!unlimited.has(host)) {
    const { chats } = await work(plainBed(), host, codingSteps(), { plugin: false })
    unlimited.set(host, tokenize(await bed.render(chats().at(-1).request)).length)
  }
  return unlimited.get(host)
}

describe.each([
  { window: 4096, hosts: [DSH, EARLIER_DSH, OPENCODE_2, OPENCODE, PI] },
  { window: 8192, declared: 8192, hosts: [DSH, EARLIER_DSH, OPENCODE_2, OLD_OPENCODE, PI] },
  { window: 16_384, hosts: [PI] },
  { window: 32_768, declared: 32_768, hosts: [OPENCODE_2] },
])('on Ollama at $window, declared as $declared', ({ window, declared, hosts }) => {
  beforeAll(() => bed.resize(window))

  test.for(hosts)('$name finishes 30 steps intact', async (host, { annotate }) => {
    const { seen, chats, stderr } = await work(bed, host, codingSteps(), { declared })
    expect(chats()).toHaveLength(31)
    expect(faultsIn(seen)).toEqual([])
    for (const { prompt, before } of chats()) {
      expect(prompt).toContain(before?.showsIfWhole ?? TASK)
      expect(prompt).not.toContain('Cut to fit')
    }
    for (let n = 2; n < 30; n += 3) expect(chats().at(-1).prompt).toContain(`out/file${n}.ts`)
    expect(chats()[0].request.tools.filter((tool) => !tool.function.description)).toEqual([])
    expect(seen.filter(({ purpose }) => purpose === 'compaction')).toEqual([])
    expect(stderr.match(/toolcall-guard: (?!(already )?patched)\w+/g)).toEqual([
      'toolcall-guard: fitting',
    ])
    if (window === 4096) expect(chats()[0].tokens.length).toBeLessThanOrEqual(2200)

    const ratio = prefilled(seen) / (await unlimitedPrefill(host))
    await annotate(`prefills ${ratio.toFixed(2)} times an unlimited window`)
    expect(ratio).toBeLessThanOrEqual(host === PI ? 1.35 : 1.2)
  })
})

test.each(HOSTS)(
  '$name sends its first request unchanged at 32,768, but for the cap',
  async (host) => {
    const first = async (plugin) => {
      const { chats, box } = await work(plainBed(32_768), host, [], { plugin })
      const { max_tokens: _cap, max_completion_tokens: _otherCap, ...request } = chats()[0].request
      return JSON.stringify([request.messages, request.tools]).replaceAll(box.root, '')
    }
    expect(await first(true)).toBe(await first(false))
  },
)
