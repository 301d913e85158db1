import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { openCodeProfile } from '../../plugin/hosts/opencode/profile.ts'
import {
  budgetWith,
  COUNTERS,
  called,
  numbered,
  prose,
  requestOf,
  said,
  tokensOf,
  user,
} from './requests.ts'

/** The routes by which a decision reaches the model, in each host's forms. */
const HOSTS = [
  {
    profile: dshProfile,
    routes: [
      (rule) => [user(rule)],
      (rule) =>
        called(
          'ask_user_question',
          { questions: [{ id: 'q', question: 'Which?' }] },
          `{"answers":[{"id":"q","selected":[],"custom":"${rule}"}]}`,
        ),
      (rule) => called('exit_plan_mode', { plan: `# Plan\n1. ${rule}` }, 'Plan approved'),
      (rule) =>
        called(
          'exit_plan_mode',
          { plan: '# Plan' },
          `Error: The user chose to keep planning; their feedback: ${rule}`,
        ),
    ],
  },
  {
    profile: openCodeProfile,
    routes: [
      (rule) => [user(rule)],
      (rule) =>
        called(
          'question',
          { questions: [{ question: 'Which?' }] },
          `User has answered your questions: "Which?"="${rule}".`,
        ),
      (rule) =>
        called(
          'bash',
          { command: 'make clean' },
          `The user rejected permission to use this specific tool call with the following feedback: ${rule}`,
        ),
      (rule) =>
        called(
          'shell',
          { command: 'make clean' },
          `{"error":{"type":"permission.rejected","message":"${rule}"},"content":[]}`,
        ),
    ],
  },
]

const event = fc.record({
  kind: fc.constantFrom('read', 'read', 'read', 'read', 'write', 'decision', 'turn', 'paste'),
  route: fc.nat(3),
  /** In hundredths of the window. */
  size: fc.oneof({ weight: 6, arbitrary: fc.nat(25) }, fc.nat(130)),
})
const scene = fc.record({
  host: fc.constantFrom(...HOSTS),
  window: fc.constantFrom(4096, 4096, 8192, 16_384, 32_768, 65_536, 131_072),
  counter: fc.constantFrom(...Object.keys(COUNTERS)),
  events: fc.array(event, { minLength: 25, maxLength: 60 }),
})

function messagesOf({ kind, route, size }, n, { host, window }, decisions) {
  const lines = numbered(Math.ceil((size * window) / 1300), `v${n}_`)
  if (kind === 'read') return called('read', { path: `f${n}.ts` }, lines, n % 3 ? '' : prose(2))
  if (kind === 'write') return called('write', { path: `f${n}.ts`, content: lines }, 'Created file')
  if (kind === 'turn') return [said(prose(size)), user(`Go on with part ${n}.`)]
  if (kind === 'paste') return [said('Done.'), user(`Look at this:\n${lines}`)]
  decisions.push(`Table t${n} stays as it is.`)
  return host.routes[route](decisions.at(-1))
}

test('a decision is in every later request, or the user is told that something of theirs went', async () => {
  const found = { kept: 0, lost: 0, evictions: 0 }
  const property = fc.asyncProperty(scene, async (conversation) => {
    const { host, window, counter, events } = conversation
    const budget = budgetWith({}, host.profile)
    const [messages, decisions] = [[user('Move the data.')], []]
    for (const [n, each] of events.entries()) {
      messages.push(...messagesOf(each, n, conversation, decisions))
      const { request, report } = await budget.fit(requestOf(messages), {
        window,
        count: COUNTERS[counter],
      })
      expect(tokensOf(request) + request.max_tokens).toBeLessThanOrEqual(window)
      const text = JSON.stringify(request.messages)
      const missing = decisions.filter((decision) => !text.includes(decision))
      expect(report.lost?.messages ?? 0).toBeGreaterThanOrEqual(missing.length)
      // From 8,192 there is room for all of them, so a notice is no excuse.
      if (window > 4096) expect(missing).toEqual([])
      found.lost += missing.length
      found.kept += decisions.length - missing.length
      found.evictions += Number(report.reductions.includes('old steps'))
    }
  })
  await fc.assert(property, { seed: 13, numRuns: 40, endOnFailure: true })
  expect(found.evictions).toBeGreaterThan(500)
  expect(found.kept).toBeGreaterThan(found.lost * 20)
}, 120_000)
