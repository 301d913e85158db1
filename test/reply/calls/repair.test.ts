import { afterEach, describe, expect, test, vi } from 'vitest'
import { CallRepair } from '../../../plugin/reply/calls/repair.ts'
import { ReplyFault } from '../../../plugin/reply/fault.ts'
import { runPlain } from '../../../plugin/reply/plain.ts'
import { Pipeline } from '../../../plugin/reply/stage.ts'
import { callsFrom, chunkOf, fragment as f, oneEach, receive } from './host.ts'

const A = '{"p":"a"}'
const B = '{"p":"b"}'
const _ = undefined

afterEach(() => vi.useRealTimers())

describe('fragments stay one call', () => {
  test.each([
    [
      'later ones hold nulls',
      [f(0, 'x', 'read', null), f(null, null, null, A), { index: 0, function: null }],
    ],
    ['later ones hold empty strings', [f(0, 'x', 'read', ''), f(0, '', '', A), f(0, '', '', '')]],
    ['the name comes last', [f(0, 'x', _, '{"p":'), f(0, _, _, '"a"}'), f(0, _, 'read', _)]],
    ['the ID and name come last', [f(0, _, _, A), f(0, 'x', 'read', '')]],
    ['the ID follows the name', [f(0, _, 'read', ''), f(0, 'x', _, A)]],
    ['the index comes late', [f(_, 'x', 'read', '{"p":'), f(0, _, _, '"a"}')]],
    ['each has a new index', [f(0, 'x', 'read', '{"p"'), f(1, _, _, ':"a'), f(2, _, _, '"}')]],
    [
      'each has a new ID',
      [f(0, 'x', 'read', ''), f(0, 'y', _, '{"p"'), f(0, 'z', _, ''), f(0, 'w', _, ':"a"}')],
    ],
    ['the header comes again at the end', [f(0, 'x', 'read', A), f(0, 'x', 'read', '')]],
    ['the arguments come again', [f(0, 'x', 'read', A), f(0, _, _, A)]],
    ['the arguments come again in pieces', [f(0, 'x', 'read', `${A}{"p"`), f(0, _, _, ':"a"}')]],
    [
      'the whole call sums up the pieces',
      [f(0, 'x', 'read', ''), f(0, _, _, A), f(0, 'x', 'read', A)],
    ],
    ['an empty object comes first', [f(0, 'x', 'read', {}), f(0, _, _, A)]],
    ['an empty object comes first in the same fragment', [f(0, 'x', 'read', `{}${A}`)]],
    ['an empty object comes last', [f(0, 'x', 'read', A), f(0, _, _, '{}')]],
    ['a stray bracket comes last', [f(0, 'x', 'read', `${A}}`), f(0, _, _, ']\n')]],
    ['blank entries surround them', [{}, null, f(0, 'x', 'read', A), f(1, '', '', '')]],
    ['an empty `custom` stands beside `function`', [{ ...f(0, 'x', 'read', A), custom: {} }]],
  ])('when %s', (_name, fragments) => {
    expect(callsFrom(fragments)).toEqual([`x read ${A}`])
  })
})

test.each([
  ['whole', [f(0, 'call_8fK2mQx9', 'read', A)]],
  ['in pieces', [f(0, 'call_8fK2mQx9', 'read', ''), f(0, _, _, '{"p":'), f(0, _, _, '"a"}')]],
])('a call that is sent again %s under its unique ID runs once', (_name, again) => {
  expect(callsFrom([f(0, 'call_8fK2mQx9', 'read', A), ...again])).toEqual([
    `call_8fK2mQx9 read ${A}`,
  ])
})

describe('calls stay apart', () => {
  test.each([
    [
      'they are twins',
      [f(0, 'x', 'read', A), f(0, 'x', 'read', A)],
      [`x read ${A}`, `x read ${A}`],
    ],
    [
      'twins each have a header',
      [f(0, 'x', 'read', ''), f(0, _, _, A), f(0, 'x', 'read', ''), f(0, _, _, A)],
      [`x read ${A}`, `x read ${A}`],
    ],
    [
      'the first has no arguments',
      [f(0, 'x', 'list', ''), f(0, 'x', 'read', B)],
      ['x list', `x read ${B}`],
    ],
    [
      'neither has arguments',
      [f(0, 'x', 'list', '{}'), f(0, 'x', 'list', '{}')],
      ['x list', 'x list'],
    ],
    [
      'the first has an empty object and the second a header',
      [f(0, 'x', 'read', '{}'), f(0, 'x', 'read', ''), f(0, _, _, B)],
      ['x read', `x read ${B}`],
    ],
    [
      "the second one's ID, name and arguments come one by one",
      [f(0, 'x', 'read', A), f(0, 'y', _, _), f(0, _, 'read', _), f(0, _, _, B)],
      [`x read ${A}`, `y read ${B}`],
    ],
    [
      'the first is sent again before the second',
      [f(0, 'x', 'read', A), f(0, _, _, A), f(0, 'x', 'read', ''), f(0, _, _, B)],
      [`x read ${A}`, `x read ${B}`],
    ],
    [
      'their indexes are text',
      [
        f('0', 'x', 'read', '{"p":'),
        f('1', 'x', 'read', '{"p":'),
        f('0', _, _, '"a"}'),
        f('1', _, _, '"b"}'),
      ],
      [`x read ${A}`, `x read ${B}`],
    ],
    [
      'their IDs are numbers',
      [f(0, 0, 'read', A), f(0, 1, 'read', B)],
      [`0 read ${A}`, `1 read ${B}`],
    ],
    [
      'they have no ID and the second ends first',
      [f(0, _, 'read', ''), f(1, _, 'read', ''), f(1, _, _, B), f(0, _, _, A)],
      [`call00000 read ${A}`, `call00000 read ${B}`],
    ],
  ])('when %s', (_name, fragments, calls) => {
    expect(callsFrom(fragments)).toEqual(calls)
  })
})

describe('a call that must not run', () => {
  test.each([
    ['alone', [f(0, 'x', _, A)]],
    ['that is blank', [f(0, 'x', ' ', A)]],
    ['with only an ID', [f(0, 'x', _, _)]],
  ])('has no name: %s', (_name, fragments) => {
    expect(() => callsFrom(fragments)).toThrow(/came with no name and did not run/)
  })

  test.each([
    ['after a whole call', [f(0, 'x', 'read', A), f(1, 'x', _, B)]],
    ['at the index of a whole call', [f(0, 'x', 'read', A), f(0, _, _, B)]],
    ['in the fragment of a whole call', [f(0, _, 'read', A + B)]],
    ['after a call with no arguments', [f(0, 'x', 'list', '{}'), f(0, 'y', _, B)]],
  ])('has no name and is left out: %s', (_name, fragments) => {
    expect(callsFrom(fragments)).toEqual([expect.not.stringContaining(B)])
  })

  test.each([
    ['tool_calls', 'ended the reply inside its arguments'],
    ['stop', 'ended the reply inside its arguments'],
    ['length', 'reached its output limit'],
    ['content_filter', 'the reason "content_filter"'],
    // DSH retries an error with these words.
    [null, 'stream ended before'],
  ])('is cut, and the finish reason %s gives the cause', (finish, cause) => {
    const play = () => callsFrom([f(0, 'x', 'read', '{"p":"a')], finish, false)
    expect(play).toThrow(ReplyFault)
    expect(play).toThrow(new RegExp(`The call to "read" was cut short and did not run.*${cause}`))
  })

  test.each(['length', 'error', null])(
    'is cut before its arguments by the finish reason %s',
    (finish) => {
      expect(() => callsFrom([f(0, 'x', 'read', '')], finish, false)).toThrow('cut short')
    },
  )

  test.each([0, 1])('is cut, and the next call at index %i does not complete it', (index) => {
    for (const cut of ['{"p":"a', '{"p":', '{"p":"a"']) {
      expect(() => callsFrom([f(0, 'x', 'read', cut), f(index, 'x', 'read', '{"p":"}"}')])).toThrow(
        'cut short',
      )
    }
  })
})

test.each([
  ['a raw newline', '{"p":"a\nb"}'],
  ['a stray backslash', '{"p":"C:\\Users\\me\\.ssh"}'],
  ['an escaped backslash before the quote', '{"p":"C:\\\\"}'],
  ['a trailing comma', '{"p":"a",}'],
  ['brackets in a string', '{"p":"}{ ]["}'],
  ['no arguments', ''],
  ["Python's quotes", `{'p': 'say "}'}`],
  ['tags', '<parameter=p>f() { }{ "</parameter>'],
])('a call with %s reaches the host as it came', (_name, text) => {
  expect(receive(oneEach([f(0, 'x', 'read', text)])).calls).toMatchObject([{ name: 'read', text }])
})

test.each([
  ['stop', true, 'tool_calls'],
  ['length', true, 'tool_calls'],
  [null, true, 'tool_calls'],
  [null, false, undefined],
])(
  'a whole call that ends in %s (marked end: %s) finishes with %s',
  (finish, endedCleanly, expected) => {
    expect(receive(oneEach([f(0, 'x', 'read', A)]), finish, endedCleanly).finish).toBe(expected)
  },
)

test('a reply with no call is left as it is', () => {
  const chunks = [
    chunkOf({ content: 'Hi', reasoning: 'Hm' }),
    chunkOf({}, 'stop'),
    { choices: [], usage: {} },
    null,
  ]
  const repair = new CallRepair()
  for (const chunk of chunks) expect(repair.push(chunk)[0]).toBe(chunk)
  expect(repair.end('stop')).toEqual([])
  expect(receive([{ content: 'Hi', tool_calls: [{ index: 0 }] }], 'length').finish).toBe('length')
})

test('unknown fields stay with their call, even while it waits for its name', () => {
  const extra_content = { google: { thought_signature: 'sig' } }
  const { calls } = receive(oneEach([{ ...f(0, 'x', _, _), extra_content }, f(0, _, 'read', A)]))
  expect(calls).toMatchObject([{ name: 'read', extra_content }])
})

test("a custom tool's input passes as it is, open brackets and all", () => {
  const repair = new CallRepair()
  const first = { index: 0, id: 'x', type: 'custom', custom: { name: 'sql', input: 'select "' } }
  const chunks = oneEach([first, { index: 0, custom: { input: '{' } }]).map((delta) =>
    chunkOf(delta),
  )
  const passed = [...chunks, chunkOf({}, 'tool_calls')].flatMap((chunk) => repair.push(chunk))
  expect(repair.end('stop')).toEqual([])
  expect(passed.flatMap(({ choices }) => choices[0].delta.tool_calls ?? [])).toEqual([
    { ...first, id: expect.stringMatching(/_x$/) },
    { index: 0, custom: { input: '{' } },
  ])
})

describe('signatures in reasoning_details', () => {
  const signature = (data) => ({
    reasoning_details: [{ type: 'reasoning.encrypted', id: 'x', data }],
  })
  const [first, second] = oneEach([f(0, 'x', 'read', A), f(1, 'x', 'read', B)])

  test.each([
    ['before each call', [signature('a'), first, signature('b'), second]],
    ['after each call', [first, signature('a'), second, signature('b')]],
    ['after all calls', [first, second, signature('a'), signature('b')]],
    ['twice', [first, signature('a'), signature('a'), second, signature('b')]],
  ])('stay with calls that share an ID when they come %s', (_name, deltas) => {
    const { calls, details } = receive(deltas)
    for (const { id, data } of details)
      expect(calls.find((call) => call.id === id).text).toBe(`{"p":"${data}"}`)
  })
})

describe('long arguments', () => {
  /** Returns a function that sends one fragment and gives what the host gets for it. */
  function openCall() {
    vi.useFakeTimers()
    const repair = new CallRepair()
    repair.push(chunkOf({ tool_calls: [f(0, 'x', 'write', '')] }))
    return (text) => {
      const { delta } = repair.push(chunkOf({ tool_calls: [f(0, _, _, text)] }))[0].choices[0]
      return delta.tool_calls[0]?.function.arguments ?? ''
    }
  }

  test('cost a host that parses them anew on each fragment linear work: 5 MB, ten characters at a time', () => {
    const send = openCall()
    const text = JSON.stringify({ content: 'a "line" {\n'.repeat(360_000) })
    let received = ''
    let parsed = 0
    for (let at = 0; at < text.length; at += 10) {
      const passed = send(text.slice(at, at + 10))
      received += passed
      if (passed) parsed += received.length
    }
    expect(received === text).toBe(true)
    expect(parsed).toBeLessThan(10 * text.length)
  })

  test('keep flowing from a slow model', () => {
    const send = openCall()
    send(`{"content":"${'x'.repeat(1_000_000)}`)
    const passed = [...'abcd'].map((letter) => {
      vi.advanceTimersByTime(300)
      return send(letter)
    })
    expect(passed).toEqual(['', 'ab', '', 'cd'])
  })
})

describe('a reply that was not streamed', () => {
  const repairCompletion = (reply) => runPlain(reply, new Pipeline([new CallRepair()]))
  const completion = (tool_calls) => ({
    choices: [{ message: { content: null, tool_calls }, finish_reason: 'stop' }],
  })

  test('gets distinct IDs, arguments as text, and goes on', () => {
    const reply = completion([
      f(0, 'x', 'read', { p: 'a' }),
      f(0, 'x', 'read', A),
      f(_, _, 'list', '{}'),
    ])
    const [{ message, finish_reason }] = repairCompletion(reply).choices
    expect(message.tool_calls.map((call) => call.function.arguments)).toEqual([A, A, '{}'])
    expect([new Set(message.tool_calls.map(({ id }) => id)).size, finish_reason]).toEqual([
      3,
      'tool_calls',
    ])
  })

  test('is refused if a call is cut', () => {
    expect(() => repairCompletion(completion([f(_, 'x', 'read', '{"p":"a')]))).toThrow(ReplyFault)
  })
})
