import { describe, expect, onTestFinished, test } from 'vitest'
import { callTool, say } from '../../../scripts/demo/scripted-server.ts'
import { tokenize } from '../../support/bed.ts'
import { openPiTui, piSession } from '../../support/pi-session.ts'
import { sourceLines } from '../../support/work.ts'
import { stage, storedEntries, writeInHome } from './stage.ts'

const WINDOW = 4096
const SUMMARY = 'The work so far is summarised here.'
const SMALL = { window: WINDOW, model: { contextWindow: WINDOW } }

const isSummary = ({ stream, tools }) => stream && !tools?.length
const isChat = ({ stream, tools }) => stream && tools?.length
const prose = (sentences) => 'The depot sorts each parcel by region first. '.repeat(sentences)
const readLarge = (offset) => callTool('read', { path: 'large.ts', offset })

/** Serves `replies` in order, with usage as a server would count it. */
async function staged(replies, { summary = say(SUMMARY), ...options } = SMALL) {
  let next = 0
  const own = await stage((request, response) => {
    const texts = request.messages.map((message) => JSON.stringify(message.content))
    const read = tokenize(`${JSON.stringify(request.tools)}${texts}`.replaceAll('\\n', '\n')).length
    // pi always streams, so this is the guard asking for a count.
    if (!request.stream)
      return void response.end(JSON.stringify({ choices: [], usage: { prompt_tokens: read } }))
    const reply = isSummary(request) ? summary : replies[next++]
    const written = reply.finish === 'length' ? request.max_tokens : 20
    return { ...reply, usage: { prompt_tokens: read, completion_tokens: written } }
  }, options)
  own.box.write('large.ts', sourceLines(1, 700).join('\n'))
  return { ...own, summaries: () => own.requests.filter(isSummary) }
}

function open(box) {
  const session = piSession(box)
  onTestFinished(session.close)
  return session
}

test('a declared small window starves the reply in stock pi, and not with the extension', async () => {
  const capWith = async (options) => {
    const { run, requests } = await staged([say('Hello.')], { ...SMALL, ...options })
    await run()
    return requests[0].max_tokens ?? requests[0].max_completion_tokens
  }
  expect(await capWith({ plugin: false })).toBe(1)
  expect(await capWith({})).toBeGreaterThan(WINDOW / 4)
  expect(await capWith({ window: undefined })).toBeGreaterThanOrEqual(WINDOW / 4)
})

test("the user's own cap holds", async () => {
  const { run, requests } = await staged([readLarge(690), say('Hello.')], {
    window: WINDOW,
    model: { maxTokens: 700 },
  })
  await run()
  expect(requests.map((request) => request.max_tokens)).toEqual([700, 700])
})

test('an answer that is cut at the end of the window still reaches the user', async () => {
  const cut = { ...say(`${prose(250)}The first half`), finish: 'length' }
  const { run } = await staged([cut, cut, cut])
  const { stdout, stderr } = await run()
  expect(stdout).toContain('The first half')
  expect(stderr).toContain('toolcall-guard: ')
})

test('a request that cannot fit is refused in plain sight', async () => {
  const { box, run, requests } = await staged([])
  box.write('AGENTS.md', prose(600))
  const { code, stderr } = await run()
  expect(requests).toEqual([])
  expect(code).toBe(1)
  expect(stderr).toContain('4,096')
})

test("pi's compaction is held back within a turn, and gets room when the user asks for it", async () => {
  const { box, summaries } = await staged([1, 2, 3, 4].map(readLarge).concat(say('Finished.')))
  const session = open(box)
  await session.send('Read it all.', 'Finished.')
  expect(session.events.filter(({ type }) => type === 'compaction_end')).toContainEqual(
    expect.objectContaining({ reason: 'threshold', aborted: true }),
  )
  expect(summaries()).toEqual([])

  expect((await session.compact()).summary).toContain(SUMMARY)
  expect(JSON.stringify(summaries())).toContain('Read it all.')
  for (const request of summaries()) expect(request.max_tokens).toBeGreaterThan(WINDOW / 4)
})

test('with the budget off, pi compacts as it always did', async () => {
  const replies = [1, 2, 3, 4].map(readLarge).concat(say('Finished.'))
  const { box, run, summaries } = await staged(replies, { model: { contextWindow: 50_000 } })
  writeInHome(box, '.config/toolcall-guard/config.jsonc', '{ "budget": false }')
  await run()
  expect(summaries()).not.toEqual([])
})

describe('when what was said fills the window', () => {
  const TURNS = [0, 1, 2, 3, 4]
  const answers = TURNS.map((turn) => say(`${prose(100)}Part ${turn} is finished.`))
  const compactions = (box) => storedEntries(box).filter(({ type }) => type === 'compaction')

  async function converse(options) {
    const own = await staged(answers, { ...SMALL, ...options })
    const session = open(own.box)
    for (const turn of TURNS) await session.send(`Do part ${turn}.`, `Part ${turn} is finished.`)
    return { ...own, session, last: JSON.stringify(own.requests.findLast(isChat)) }
  }

  test('a summary comes between turns, once, and the last answer stays', async () => {
    const { box, summaries, last } = await converse()
    expect(summaries()).toHaveLength(1)
    expect(summaries()[0].max_tokens).toBeGreaterThan(WINDOW / 4)
    for (const turn of [0, 1, 2]) expect(JSON.stringify(summaries())).toContain(`Do part ${turn}.`)
    expect(compactions(box)).toHaveLength(1)
    expect(last).toMatch(/summarised here.*Part 3 is finished.*Do part 4/)
    expect(last).not.toContain('Part 2 is finished')
  })

  test('a summary that is cut short is not used, and the user is told', async () => {
    const { box, session, last } = await converse({ summary: { ...say('The'), finish: 'length' } })
    expect(compactions(box)).toEqual([])
    expect(last).toContain('Do part 0.')
    expect(session.notices().join()).toContain('could not be compacted: the summary was cut short')
  })

  test('none comes if the user has turned compaction off', async () => {
    const { summaries } = await converse({ settings: { compaction: { enabled: false } } })
    expect(summaries()).toEqual([])
  })

  test('a conversation that is continued in print mode gets one too, and its answer', async () => {
    const { box, run } = await staged(answers)
    for (const turn of TURNS)
      expect((await run(`Do part ${turn}.`, '--continue')).stdout).toContain(`Part ${turn} is`)
    expect(compactions(box)).toHaveLength(1)
  })
})

test('the TUI shows the notice, the real window, the live line and the command, before and after /reload', async () => {
  const replies = [...[1, 2, 3, 4].map(readLarge), say('All read.'), say('Still here.')]
  const { box } = await staged(replies, { window: WINDOW })
  const tui = await openPiTui(box)
  onTestFinished(tui.close)

  await tui.enter('Read it all', /All read\./)
  const screen = await tui.enter('/toolcall-guard', /tiny: [\d,]+ of 4,096 tokens/)
  expect(screen).toMatch(/Warning: toolcall-guard: fitting/)
  expect(screen).toMatch(/^toolcall-guard: [\d,]+ of 4,096 tokens \(\d+%\)/m)
  expect(Number(/([\d.]+)%\/4\.1k/.exec(screen)[1])).toBeLessThan(100)
  expect(screen).not.toMatch(/compaction cancelled/i)

  await tui.enter('/reload', /Reloaded/)
  await tui.enter('Go on', /Still here\./)
  await tui.screenWith(/%\/4\.1k.*\ntoolcall-guard: [\d,]+ of 4,096/)
})
