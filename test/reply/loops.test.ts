import { expect, test } from 'vitest'
import { calling, guarded, REQUEST, sse } from './guarded.ts'

const stepOf = (name, input, result = 'same') => [
  { role: 'assistant', content: '', ...calling(name, input) },
  { role: 'tool', tool_call_id: 'call_0', content: result },
]
const cycle = (length) => Array.from({ length }, (_, n) => stepOf('read', { path: `${n}` })).flat()
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).flat()

async function outcomeOf(steps, options?) {
  const { ask, sent } = guarded([sse([{ content: 'Done.' }])], options)
  const { error } = await ask({ messages: [...REQUEST.messages, ...steps] })
  if (error) return sent.length === 0 && error.includes('in a loop') ? 'stopped' : error
  return sent[0].messages.at(-1).content.includes('Do not repeat') ? 'told' : 'free'
}

test.each([
  [1, 7],
  [2, 7],
  [3, 6],
  [4, 4],
])('a cycle of %i is named at the third round and ended at round %i', async (length, last) => {
  const after = (rounds) => outcomeOf(times(rounds, () => cycle(length)))
  expect([await after(2), await after(3), await after(last - 1), await after(last)]).toEqual([
    'free',
    'told',
    'told',
    'stopped',
  ])
})

test('a command is the same under another caption', async () => {
  expect(
    await outcomeOf(times(7, (n) => stepOf('sh', { command: 'make', description: `Try ${n}` }))),
  ).toBe('stopped')
})

test.each([
  ['a result that changes', times(9, (n) => stepOf('read', { path: 'a' }, `version ${n}`))],
  ['other calls with one result', times(9, (n) => stepOf('write', { path: `${n}` }))],
  [
    'edits between builds that fail alike',
    times(9, (n) => [
      ...stepOf('write', { content: `${n}` }),
      ...stepOf('sh', { command: 'make' }),
    ]),
  ],
  ['waiting on a job', times(9, () => stepOf('poll', {}))],
  [
    'sleeping between looks',
    times(9, () => [...stepOf('sh', { command: 'sleep 5' }), ...cycle(1)]),
  ],
  ["the user's next message", [...times(7, () => cycle(1)), ...REQUEST.messages, ...cycle(1)]],
])('%s is no loop', async (_name, steps) => {
  expect(await outcomeOf(steps)).toBe('free')
})

test('stopLoops turns it off', async () => {
  expect(
    await outcomeOf(
      times(9, () => cycle(1)),
      { settings: { stopLoops: false } },
    ),
  ).toBe('free')
})
