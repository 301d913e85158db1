import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isSystem } from '../../plugin/protocol/chat.ts'
import {
  budgetWith,
  COUNTERS,
  numbered,
  POLICY,
  prose,
  RULES,
  requestOf,
  SYSTEM,
  shown,
  step,
  tokensOf,
  tool,
  user,
} from './requests.ts'

const size = fc.oneof({ weight: 5, arbitrary: fc.nat(30) }, fc.nat(900))
const text = fc
  .tuple(
    fc.constantFrom(
      prose,
      numbered,
      (n) => '核对地址😀。'.repeat(n * 3),
      (n) => '9f3a07c1'.repeat(n * 4),
    ),
    size,
  )
  .map(([make, n]) => make(n))
const oneStep = fc.record({
  outputs: fc.array(text, { minLength: 1, maxLength: 3 }),
  name: fc.constantFrom('read', 'read', 'write', 'skill', 'mcp_3'),
  content: fc.option(text, { nil: undefined, freq: 2 }),
  reasoning: fc.option(text, { nil: '', freq: 2 }),
})
const turn = fc.record({
  words: text,
  asParts: fc.boolean(),
  steps: fc.array(oneStep, { maxLength: 6 }),
  answer: text,
})
const scene = fc.record({
  window: fc.constantFrom(4096, 8192, 16_384),
  counter: fc.constantFrom(...Object.keys(COUNTERS)),
  thinks: fc.boolean(),
  extraTools: fc.nat(12),
  turns: fc.array(turn, { minLength: 1, maxLength: 4 }),
})

/** Each request that a host would send, with the user's words in its turn. */
function* requestsOf({ turns, extraTools }) {
  const tools = [
    'read',
    'write',
    'skill',
    ...Array.from({ length: extraTools }, (_, n) => `mcp_${n}`),
  ].map((name) => tool(name))
  const messages = []
  for (const [t, { words: said, asParts, steps, answer }] of turns.entries()) {
    const words = `Request ${t}: ${said}`
    messages.push(
      user(asParts ? [{ type: 'text', text: words }] : words),
      ...(t ? [] : [user(RULES), user(POLICY)]),
    )
    yield { words, request: requestOf(messages, tools) }
    for (const [s, { outputs, name, content, reasoning }] of steps.entries()) {
      messages.push(...step(`${t}.${s}`, outputs, { name, reasoning, input: { content } }))
      yield { words, request: requestOf(messages, tools) }
    }
    messages.push({ role: 'assistant', content: answer })
  }
}

const callsIn = ({ messages }) => messages.flatMap((message) => message.tool_calls ?? [])

function expectKept(sent, original) {
  for (const kept of [SYSTEM, RULES.replace(/<\/?system-reminder>/g, '').trim(), POLICY])
    expect(shown(sent).includes(kept)).toBe(true)
  expect(sent.messages.findLastIndex(isSystem)).toBe(0)
  expect(sent.messages[1].role).toBe('user')
  expect(['user', 'tool']).toContain(sent.messages.at(-1).role)

  const order = sent.messages.flatMap(({ role, tool_calls, tool_call_id }) => [
    ...(role === 'tool' ? [tool_call_id] : []),
    ...(tool_calls ? [tool_calls.map(({ id }) => id)] : []),
  ])
  expect(order).toEqual(order.filter(Array.isArray).flatMap((ids) => [ids, ...ids]))
  const originals = new Set(callsIn(original).map((call) => JSON.stringify(call)))
  for (const call of callsIn(sent)) expect(originals.has(JSON.stringify(call))).toBe(true)

  const loadable = sent.tools.find((each) => each.function.name === 'more_tools')?.function
    .description
  for (const { function: wanted } of original.tools) {
    const offered = sent.tools.find((each) => each.function.name === wanted.name)?.function
    if (!offered) expect(loadable).toMatch(new RegExp(`${wanted.name}\\b|mcp_\\*`))
    else {
      expect(offered.description).toContain(`Does ${wanted.name}.`)
      expect(offered.parameters).toMatchObject({
        required: ['path', 'mode'],
        properties: { path: {}, mode: { enum: ['fast', 'full'] }, depth: {} },
      })
    }
  }
  expect(JSON.stringify(sent)).not.toMatch(/\\ud[89a-f]/)
}

test('every request of any conversation fits and holds what is always kept', async () => {
  const outcomes = { unchanged: 0, fitted: 0, cut: 0 }
  const property = fc.asyncProperty(scene, async ({ window, counter, thinks, ...conversation }) => {
    const budget = budgetWith()
    for (const { request, words } of requestsOf(conversation)) {
      const stored = JSON.stringify(request)
      const { request: sent, report } = await budget.fit(request, {
        window,
        thinks,
        count: COUNTERS[counter],
      })
      outcomes[report.lost?.paste ? 'cut' : report.outcome]++
      expect(JSON.stringify(request) === stored).toBe(true)
      if (!shown(sent).includes(words)) {
        expect(report.lost.paste).toBe(true)
        expect(tokensOf({ messages: [words] })).toBeGreaterThan(window * 0.55 - 1200)
      }
      expect(tokensOf(sent) + sent.max_tokens).toBeLessThanOrEqual(window)
      expect(sent.max_tokens).toBeGreaterThanOrEqual(window / 8)
      expect(sent).not.toHaveProperty('max_completion_tokens')
      expectKept(sent, request)
    }
  })
  await fc.assert(property, { seed: 4, numRuns: 150, endOnFailure: true })
  for (const count of Object.values(outcomes)) expect(count).toBeGreaterThan(10)
})
