import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { prefilled, startBed } from '../../support/bed.ts'
import { codeModeOf } from '../../support/capture.ts'
import { DSH, DSH_02 } from '../../support/dsh.ts'
import { OLD_OPENCODE, OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { mcpServers, program } from '../../support/tools.ts'
import {
  addSkills,
  call,
  codingSteps,
  faultsIn,
  read,
  sourceLines,
  work,
} from '../../support/work.ts'

const hash = (n) => createHash('sha256').update(String(n)).digest()
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n))
const rareHanzi = (n) =>
  String.fromCodePoint(...[...hash(n)].map((byte, at) => 0x8000 + byte * 31 + at))

const HARD_READS = [
  read('long.ts', sourceLines(1, 2000)),
  read(
    '中文.md',
    lines(400, (n) => `第${n}条：发货之前请核对收件人的地址，并且把运单号码写在外包装的右上角。`),
  ),
  read(
    'hex.txt',
    lines(400, (n) => hash(n).toString('hex')),
  ),
  read(
    'digits.txt',
    lines(400, (n) => hash(n).join('')),
  ),
  read(
    'base64.txt',
    lines(400, (n) => hash(n).toString('base64')),
  ),
  read('rare.txt', lines(200, rareHanzi)),
]

async function workInCrowd(bed, host, settings = {}) {
  const box = createSandbox()
  addSkills(box, 20)
  const { playwright, filesystem } = mcpServers()
  const mcp = {
    playwright: [program('node'), join(playwright, 'cli.js')],
    files: [program('node'), join(filesystem, 'dist/index.js'), box.work],
  }
  const deferred = host === DSH ? 'mcp__files__read_text_file' : 'files_read_text_file'
  const steps = [
    call('skill', { name: 'route-1' }, 'Always stamp route-1 in green.'),
    ...HARD_READS,
    call(deferred, { path: join(box.work, 'long.ts') }, 'had not seen the definition'),
    call(deferred, { path: join(box.work, 'long.ts') }, 'start of long.ts'),
  ]
  const { seen, chats } = await work(bed, host, steps, { box, mcp, ...settings })
  expect(chats()).toHaveLength(steps.length + 1)
  expect(faultsIn(seen)).toEqual([])

  const [first, last] = [chats()[0], chats().at(-1)]
  const definitionIn = ({ request }) =>
    request.tools.find((tool) => tool.function.name === deferred)?.function
  expect(first.prompt).toContain('browser_navigate')
  expect(first.prompt).toContain('- region-8: Work with')
  expect(first.request.tools.filter((tool) => !tool.function.description)).toEqual([])
  expect(definitionIn(first)).toBeUndefined()
  expect(definitionIn(chats().at(-2)).parameters.properties).toHaveProperty('head')
  expect(last.prompt).toContain('Always stamp route-1 in green.')
  for (const { prompt } of chats().slice(2, -2))
    expect(prompt).toMatch(/Lines \d+-\d+ are missing.*offset=\d+/)
}

describe('on Ollama at 8,192', () => {
  let bed: Awaited<ReturnType<typeof startBed>>
  beforeAll(async () => {
    bed = await startBed(8192)
  })
  afterAll(() => bed.stop())

  test.each([DSH, OPENCODE])('$name fits 20 skills, two MCP servers and hard reads', (host) =>
    workInCrowd(bed, host),
  )

  test.each([
    [OPENCODE_2, /- route-1: Work with/, () => call('skill', { id: 'route-1' })],
    [OLD_OPENCODE, /- route-1: Work with/, () => call('skill', { name: 'route-1' })],
    [
      PI,
      /- route-1 \(\S+route-1\/SKILL\.md\): Work with/,
      () => call('read', { path: '.agents/skills/route-1/SKILL.md' }),
    ],
  ])(
    '$name lists 40 skills with their purpose, and keeps one through hard reads',
    async (host, entry, load) => {
      const box = createSandbox()
      addSkills(box, 40)
      const args = host === PI ? ['--approve'] : undefined
      const { seen, chats } = await work(bed, host, [load(), ...HARD_READS], { box, args })
      expect(faultsIn(seen)).toEqual([])
      expect(chats()[0].prompt).toMatch(entry)
      expect(chats().at(-1).prompt).toContain('Always stamp route-1 in green.')
    },
  )

  test("DSH's code mode keeps its rules and every declared type", async () => {
    const program = {
      description: 'Read it',
      code: 'return tools.read({ file_path: "AGENTS.md" })',
    }
    const system = async (plugin) => {
      const box = createSandbox()
      box.env.DSH_TOOLS_MODE = codeModeOf(DSH_02)
      const { seen, chats } = await work(bed, DSH, [call('run_code', program, 'totalLines')], {
        box,
        plugin,
      })
      if (plugin) expect(faultsIn(seen)).toEqual([])
      return chats()[0].request.messages[0].content
    }
    const typesIn = (text) =>
      /```ts(.*?)```/s.exec(text)[1].replace(/\/\*\*.*?\*\/|& Record<string, JsonValue>|\s/g, '')
    const [stock, fitted] = [await system(false), await system(true)]
    expect(fitted.length).toBeLessThan(stock.length / 2)
    expect(typesIn(fitted)).toBe(typesIn(stock))
    expect(fitted).toContain('Never work around a sandbox denial.')
  })

  test.each([
    ['qwen3-coder', DSH],
    ['gemma4', OPENCODE],
  ])('they fit under the %s renderer too', async (renderer, host) =>
    workInCrowd(bed, host, { model: await bed.addRenderer(renderer) }),
  )
})

describe('on llama-server at 8,192', () => {
  let bed: Awaited<ReturnType<typeof startBed>>
  beforeAll(async () => {
    bed = await startBed(8192, 'llama.cpp')
  })
  afterAll(() => bed.stop())

  test('DSH fits 20 skills, two MCP servers and hard reads', () => workInCrowd(bed, DSH))

  test.each([OPENCODE_2])('$name finishes 30 steps', async (host) => {
    const { seen, chats } = await work(bed, host, codingSteps())
    expect(chats()).toHaveLength(31)
    expect(faultsIn(seen)).toEqual([])
    expect(prefilled(seen)).toBeLessThanOrEqual(45_000)
  })
})
