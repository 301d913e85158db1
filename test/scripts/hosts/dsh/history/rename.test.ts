import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MISSING_ID, serverIdOf } from '../../../../../plugin/reply/calls/ids.ts'
import { traceCalls } from '../../../../../scripts/hosts/dsh/history/calls.ts'
import { rowsOf } from '../../../../../scripts/hosts/dsh/history/log.ts'
import { renameCalls } from '../../../../../scripts/hosts/dsh/history/rename.ts'
import { survey } from '../../../../../scripts/hosts/dsh/history/survey.ts'
import { brokenText, conversation, jsonLines, stepsWith } from '../../../../support/conversation.ts'

const logOf = (content) => ({ bytes: Buffer.from(content), compressed: false })
const faultsOf = (content) => survey(rowsOf(logOf(content))).faultyIds
const repaired = (content) =>
  renameCalls(logOf(content), traceCalls(rowsOf(logOf(content)), faultsOf(content))).bytes
const prefixesIn = (text) => [...new Set(text.match(/tg[0-9a-z]{8}_/g))]
const withoutPrefixes = (bytes) =>
  Buffer.from(bytes.toString('latin1').replace(/tg[0-9a-z]{8}_/g, ''), 'latin1')
const ofType = (rows, type) => rows.filter((row) => row.type === type)

const id = fc.constantFrom(
  '',
  'call_0',
  'call_0',
  'call_1',
  'functions.read:0',
  '调用"$&\\',
  '__proto__',
)
const call = fc.record(
  {
    id,
    subCalls: fc.nat(2),
    approval: fc.boolean(),
    signed: fc.boolean(),
    job: fc.boolean(),
    pruned: fc.boolean(),
    interrupted: fc.constantFrom('started', 'unstarted'),
  },
  { requiredKeys: ['id'] },
)
const step = fc.record(
  { calls: fc.array(call, { maxLength: 4 }), reversed: fc.boolean(), retried: id, summarized: id },
  { requiredKeys: ['calls'] },
)

test.each([0, 3, 4])(
  'a repaired conversation of version %i is, byte for byte, what DSH would have stored with distinct IDs',
  (version) => {
    const property = fc.property(fc.array(step, { minLength: 1, maxLength: 5 }), (steps) => {
      const ids = steps.flatMap(({ calls }) => calls.map((call) => call.id))
      const faulty = new Set(ids.filter((id, index) => id === '' || ids.indexOf(id) !== index))
      const actual = repaired(jsonLines(conversation(steps, { version }))).toString()
      const prefixes = prefixesIn(actual)
      const rename = (id) => (faulty.has(id) ? prefixes.shift() + (id || MISSING_ID) : id)
      expect(actual).toBe(jsonLines(conversation(steps, { version, rename })))
    })
    fc.assert(property, { seed: 6, numRuns: 200 })
  },
)

test('presented files and a late answer to a question follow their calls', () => {
  const stored = (ids) => {
    const rows = conversation(stepsWith(...ids), { version: 4 })
    const [asking, presenting] = ofType(rows, 'tool/call')
    asking.data.name = 'ask_user_question'
    const presented = { type: 'deliverables/presented', data: { callId: ids[1] } }
    const answer = { source: { kind: 'user-question-reply', callId: ids[0] } }
    return jsonLines([
      ...rows.toSpliced(rows.indexOf(presenting) + 1, 0, presented),
      { type: 'agent/inbox/spliced', data: { inserted: [answer] } },
      { type: 'user/message', data: answer },
    ])
  }
  const actual = repaired(stored(['call_0', 'call_0'])).toString()
  expect(actual).toBe(stored(prefixesIn(actual).map((prefix) => `${prefix}call_0`)))
})

test('a repeated ID that already has a prefix gets another in its place', () => {
  const text = repaired(
    jsonLines(conversation(stepsWith('tg00000000_call_0', 'tg00000000_call_0'))),
  )
  const ids = ofType([...rowsOf(logOf(text))], 'tool/call').map(({ data }) => data.callId)
  expect(ids.map(serverIdOf)).toEqual(['call_0', 'call_0'])
  expect(ids[0]).not.toBe(ids[1])
})

test('chunks from before a late ID arrived take the new ID of their call', () => {
  const rows = conversation(stepsWith('call_0', 'call_0'))
  ofType(rows, 'tool-call-chunks')[0].data.id = ''
  const after = [...rowsOf(logOf(repaired(jsonLines(rows))))]
  expect(ofType(after, 'tool-call-chunks')[0].data.id).toBe(
    ofType(after, 'tool/call')[0].data.callId,
  )
})

test('line ends, spacing, big numbers, bytes that are not UTF-8 and a torn last line all stay', () => {
  const edited = brokenText()
    .replaceAll('\n', '\r\n')
    .replaceAll('"callId":', '"n":12345678901234567890, "callId" : ')
  const original = Buffer.from(`${edited}{"type":"tool/call","data":{"callId":"call_0`)
  original[original.indexOf('stays')] = 0xff
  const result = repaired(original)
  expect(prefixesIn(result.toString())).toHaveLength(2)
  expect(withoutPrefixes(result)).toEqual(original)
})

test('a crash before a call started still counts its ID as repeated', () => {
  const rows = conversation(stepsWith('call_0', 'call_0'))
  const cut = jsonLines(rows.slice(0, rows.indexOf(ofType(rows, 'tool/call')[1])))
  expect([...faultsOf(cut)]).toEqual([['call_0', 2]])
  expect(faultsOf(repaired(cut)).size).toBe(0)
})

test('a result that cites nothing goes to the only call that it can belong to', () => {
  const rows = conversation(stepsWith('', ''))
  for (const result of ofType(rows, 'tool/result')) delete result.sourceEventSeqs
  const after = [...rowsOf(logOf(repaired(jsonLines(rows))))]
  expect(ofType(after, 'tool/result').map(({ data }) => data.message.source.callId)).toEqual(
    ofType(after, 'tool/call').map(({ data }) => data.callId),
  )
})

test.each([
  [
    'a result that cites nothing',
    /a result that fits any of 2 calls/,
    (row) => delete row.sourceEventSeqs,
  ],
  [
    'a result that cites another event',
    /a result that fits no call/,
    (row) => row.sourceEventSeqs?.fill(0),
  ],
  [
    'an approval for either of two running calls',
    /^Line \d+ holds an approval request that fits any of 2 calls/,
    (row) => row.type === 'approval/asked' && Object.assign(row.data, { toolName: 'other' }),
  ],
  [
    'a result in an unknown shape',
    /tool\/result event \d+ has an unknown shape/,
    (row) => row.type === 'tool/result' && delete row.data.message,
  ],
  [
    'a reply that replaces an earlier one',
    /rewrites an earlier reply/,
    (row) =>
      row.type === 'assistant/message' && Object.assign(row, { surfaceOp: { op: 'replace' } }),
  ],
])('%s is refused with the reason', (_, reason, damage) => {
  const rows = conversation([{ calls: [{ id: '' }, { id: '', approval: true }] }])
  rows.forEach(damage)
  expect(() => repaired(jsonLines(rows))).toThrow(reason)
})

test('a result that would still be broken fails the check', () => {
  const log = logOf(jsonLines(conversation(stepsWith('call_0', 'call_0', 'call_0'))))
  const calls = traceCalls(rowsOf(log), faultsOf(log.bytes))
  expect(() => renameCalls(log, calls.slice(0, 1))).toThrow('failed its check')
})
