import fc from 'fast-check'
import { expect, test } from 'vitest'
import { calling, failing, guarded, sse } from './guarded.ts'
import { REFUSALS, refusalOf } from './refusals.ts'

const strict = (rules) => (request) => {
  const refusal = refusalOf(rules, request)
  return refusal
    ? failing(refusal.status, refusal.message)()
    : new Response(sse([{ content: 'Taken.' }]))
}

const properties = {
  pattern: { type: 'string', pattern: '[a-z]+' },
  body: { type: 'array', items: { maxLength: 5000 } },
}
const tools = [
  { type: 'function', function: { name: 'tag', parameters: { type: 'object', properties } } },
]

const MESSAGES = {
  system: (content) => [{ role: 'system', content }],
  user: (content) => [{ role: 'user', content }],
  parts: (text) => [{ role: 'user', content: [{ type: 'text', text }] }],
  answer: (content) => [{ role: 'assistant', content }],
  step: (content) => [
    { role: 'assistant', content: null, ...calling('tag', { content }) },
    { role: 'tool', tool_call_id: 'call_0', content },
  ],
}

test('under any rules, any conversation gets through with all its words in order, and is refused only the first time', async () => {
  const kinds = fc.array(fc.constantFrom(...Object.keys(MESSAGES)), { minLength: 1, maxLength: 10 })
  const property = fc.asyncProperty(
    fc.shuffledSubarray(Object.keys(REFUSALS)),
    kinds,
    async (rules, order) => {
      const messages = order.flatMap((kind, n) => MESSAGES[kind](`word${n}`))
      const { ask, sent } = guarded([strict(rules)])
      expect((await ask({ messages, tools })).text).toBe('Taken.')
      const wordsOf = (value) =>
        JSON.stringify(value)
          .match(/word\d+/g)
          .filter((word, at, all) => word !== all[at - 1])
      expect(wordsOf(sent.at(-1).messages.map(({ content }) => content))).toEqual(
        order.map((_, n) => `word${n}`),
      )
      expect(JSON.stringify(sent.at(-1).tools)).toMatch(/\[a-z\]\+.*5000/)
      const before = sent.length
      await ask({ messages, tools })
      expect(sent).toHaveLength(before + 1)
    },
  )
  await fc.assert(property, { seed: 3, numRuns: 300 })
})

test('a refusal that no change avoids reaches the host', async () => {
  const { ask, sent } = guarded([failing(500, REFUSALS.alternate[2])])
  expect(await ask({ messages: [...MESSAGES.user('a'), ...MESSAGES.user('b')] })).toMatchObject({
    status: 500,
  })
  expect(sent).toHaveLength(2)
})

test('suitTemplate turns it off', async () => {
  const { ask, sent } = guarded([strict(['anchoredPattern'])], {
    settings: { suitTemplate: false },
  })
  expect([(await ask({ tools })).status, sent.length]).toEqual([400, 1])
})
