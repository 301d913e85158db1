import fc from 'fast-check'
import { expect, test } from 'vitest'
import { newPrefix, restoreIds } from '../../../plugin/reply/calls/ids.ts'
import { fragment, receive } from './host.ts'

const SETTINGS = { seed: 1, numRuns: 200 }

/** The messages that a host stores for responses with these server IDs. Results come in reverse order. */
function conversation(responses) {
  return responses.flatMap((ids) => {
    const { calls, details } = receive(
      ids.map((id, nth) => ({
        tool_calls: [fragment(nth, id, 'read', `{"nth":${nth}}`)],
        reasoning_details: [{ type: 'reasoning.encrypted', id, data: `{"nth":${nth}}` }],
      })),
    )
    const tool_calls = calls.map(({ id, name, text }) => ({
      id,
      function: { name, arguments: text },
    }))
    const results = calls.map(({ id, text }) => ({ role: 'tool', tool_call_id: id, content: text }))
    return [{ role: 'assistant', tool_calls, reasoning_details: details }, ...results.reverse()]
  })
}

const sent = (messages) => restoreIds({ model: 'm', messages }).messages
const callsIn = (messages) => messages.flatMap((message) => message.tool_calls ?? [])
const idsIn = (messages) => callsIn(messages).map(({ id }) => id)

test('a prefix has 11 characters, of which eight are random letters or digits', () => {
  const prefixes = Array.from({ length: 2000 }, newPrefix)
  for (const prefix of prefixes) expect(prefix).toMatch(/^tg[0-9a-z]{8}_$/)
  for (let at = 2; at < 10; at++)
    expect(new Set(prefixes.map((prefix) => prefix[at])).size).toBe(36)
})

test('a server whose IDs are distinct gets back exactly those, even ones that look prefixed', () => {
  const id = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    fc.constant('tg0a1b2c3d_call_0'),
  )
  fc.assert(
    fc.property(fc.uniqueArray(id, { minLength: 1 }), (ids) => {
      expect(idsIn(sent(conversation(ids.map((one) => [one]))))).toEqual(ids)
    }),
    SETTINGS,
  )
})

test.each([
  ['counted', /^call_\d{1,9}$/, /^call_[0-2]$/],
  ['Mistral', /^[A-Za-z0-9]{9}$/, /^(aB3dE5gH[12]|999999999)$/],
  ['Kimi', /^functions\.read:\d+$/, /^functions\.read:[09]$/],
  ['OpenAI', /^call_[A-Za-z0-9]{24}$/, /^call_Ab{22}[12z]$/],
  ['one-letter', /^\w+$/, /^[a1]$/],
])(
  'repeated %s IDs go back distinct, in their shape, tied to results and signatures',
  (_name, shape, source) => {
    const responses = fc.array(
      fc.array(fc.stringMatching(source), { minLength: 1, maxLength: 4 }),
      { minLength: 1 },
    )
    fc.assert(
      fc.property(responses, fc.nat(), (ids, length) => {
        const stored = conversation(ids)
        const before = structuredClone(stored)
        const messages = sent(stored)
        expect(stored).toEqual(before)
        for (const all of [idsIn(stored), idsIn(messages)])
          expect(new Set(all).size).toBe(ids.flat().length)
        for (const id of idsIn(stored)) expect(id.length).toBeLessThanOrEqual(40)

        const details = messages.flatMap((message) => message.reasoning_details ?? [])
        for (const { id, function: called } of callsIn(messages)) {
          expect(id).toMatch(shape)
          expect(messages.find((message) => message.tool_call_id === id).content).toBe(
            called.arguments,
          )
          expect(details.find((detail) => detail.id === id).data).toBe(called.arguments)
        }
        // The server's prompt cache needs the start of a conversation to stay as it was.
        const end = length % stored.length
        expect(sent(stored.slice(0, end))).toEqual(messages.slice(0, end))
      }),
      SETTINGS,
    )
  },
)

test("missing IDs go back in a shape that Mistral's templates accept", () => {
  const ids = idsIn(sent(conversation(Array.from({ length: 50 }, () => [undefined, '']))))
  expect(new Set(ids.filter((id) => /^[A-Za-z0-9]{9}$/.test(id))).size).toBe(100)
})

test.each(['call_0', ''])(
  'history from before the guard, with the ID "%s" twice in a step, pairs up in order',
  (id) => {
    const result = { role: 'tool', tool_call_id: id }
    const [step, ...results] = sent([
      { role: 'assistant', tool_calls: [{ id }, { id }] },
      result,
      result,
    ])
    expect(results.map((message) => message.tool_call_id)).toEqual([...new Set(idsIn([step]))])
  },
)

test('a signature that names no call goes back with its own ID', () => {
  const { details } = receive(
    [{ reasoning_details: [{ type: 'reasoning.encrypted', id: 'rs_1', data: 'x' }] }],
    'stop',
  )
  expect(sent([{ role: 'assistant', reasoning_details: details }])[0].reasoning_details[0].id).toBe(
    'rs_1',
  )
})

test('a request with nothing to restore is returned itself', () => {
  const request = {
    model: 'm',
    messages: [{ role: 'user', content: 'tg0a1b2c3d_x' }, { tool_calls: [{ id: 'a' }] }],
  }
  expect(restoreIds(request)).toBe(request)
})
