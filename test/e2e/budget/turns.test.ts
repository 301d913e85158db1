import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { startBed } from '../../support/bed.ts'
import { HOSTS } from '../../support/hosts.ts'
import { PI } from '../../support/pi.ts'
import { waitFor } from '../../support/sandbox.ts'
import { openSession } from '../../support/sessions.ts'
import {
  answer,
  codingSteps,
  faultsIn,
  sourceLines,
  stage,
  TASK,
  thinking,
  write,
} from '../../support/work.ts'

let bed: Awaited<ReturnType<typeof startBed>>
beforeAll(async () => {
  bed = await startBed(8192)
})
afterAll(() => bed.stop())

const prose = (sentences) =>
  'The depot sorts each parcel by region before the courier arrives. '.repeat(sentences)
const taskOf = (turn) => `${TASK} This is part ${turn}.`
const endOf = (turn) => `Part ${turn} is finished.`

/** Each turn is a list of steps. */
async function converse(host, turns, { declared, ending = '' } = {}) {
  const steps = turns.flatMap((own, turn) =>
    [...own, answer(`${ending}${endOf(turn)}`)].map((step) => ({ ...step, turn })),
  )
  const staged = await stage(bed, host, steps)
  const session = await openSession(host, staged.box, { url: staged.url, declared })
  onTestFinished(() => Promise.all([session.close(), staged.close()]))
  return {
    ...staged,
    session,
    take: (turn) => session.send(taskOf(turn), endOf(turn)),
    faults: () =>
      faultsIn(staged.seen, (entry) => taskOf(steps[staged.chats().indexOf(entry)].turn)),
    summaries: () => staged.seen.filter(({ purpose }) => purpose === 'compaction'),
  }
}

test.each([PI])(
  '$name finishes 150 steps with long reasoning, a very large write and a paste',
  async (host) => {
    const turns = Array.from({ length: 5 }, (_, turn) =>
      codingSteps(30, turn * 30).map((step, n) =>
        n % 7 ? step : thinking(prose(n % 2 ? 30 : 400), step),
      ),
    )
    turns.splice(2, 0, [])
    turns[1][20] = write('out/huge.ts', sourceLines(7, 2000))
    const { session, take, chats, faults, summaries, requests } = await converse(host, turns)
    await take(0)
    await take(1)
    await session.send(`${taskOf(2)} ${prose(1500)}`, endOf(2))
    expect(chats().at(-1).prompt).toContain('Cut to fit')
    for (const turn of [3, 4, 5]) await take(turn)

    expect(chats()).toHaveLength(156)
    expect(faults()).toEqual([])
    expect(summaries().length).toBeLessThanOrEqual(3)
    const inputs = requests.flatMap(({ messages }) =>
      messages.flatMap((message) => message.tool_calls ?? []),
    )
    expect(inputs.filter((call) => /context window/i.test(call.function.arguments))).toEqual([])
  },
  1_200_000,
)

describe.each(HOSTS)('$name', (host) => {
  test('compacts on request a conversation far larger than the window', async () => {
    const { session, take, faults, summaries, chats } = await converse(
      host,
      [codingSteps(host === PI ? 45 : 12), []],
      { declared: 8192 },
    )
    await take(0)
    expect(summaries()).toHaveLength(0)
    await session.compact()
    await take(1)
    expect(summaries()).toHaveLength(1)
    expect(summaries()[0].prompt).toContain(taskOf(0))
    expect(chats().at(-1).prompt).toContain('The work so far is summarised here.')
    expect(faults()).toEqual([])
  })

  test('compacts between turns, once, when what was said fills the window', async () => {
    const turns = Array.from({ length: 7 }, (_, turn) => codingSteps(2, turn * 3))
    const { take, faults, summaries, seen } = await converse(host, turns, { ending: prose(70) })
    for (const turn of turns.keys()) await take(turn)
    await waitFor('a summary', () => summaries().length)
    expect(summaries()).toHaveLength(1)
    const next = seen[seen.indexOf(summaries()[0]) + 1]
    expect(next.before.shows).toBeUndefined()
    expect(faults()).toEqual([])
  })
})
