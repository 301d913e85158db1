import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { logFile } from '../../plugin/guard/log.ts'
import { calling, event, failing, guarded, REQUEST, sse } from './guarded.ts'

const READ = sse([calling('read', { path: 'a' })], 'tool_calls', { prompt_tokens: 2 })
const CUT = calling('write', '{"path":"secret.txt","content":"ha', 1)
const lastWords = (request) => request.messages.at(-1).content
const logged = () =>
  readFileSync(logFile(), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).interventions)

const FAULTS = [
  [
    'empty reply',
    sse([{ role: 'assistant', content: ' \n' }], 'stop', { prompt_tokens: 1 }),
    'was empty',
  ],
  ['reasoning only', sse([{ reasoning_content: 'Next I should look.' }]), 'no answer'],
  [
    'reasoning only',
    sse([{ content: '<think>' }, { content: 'Hm.</thi' }, { content: 'nk>\n' }]),
    'no answer',
  ],
  ['swallowed call', sse([{ content: '' }], 'stop', { completion_tokens: 24 }), 'dropped it'],
  ['cut reply', sse([{ reasoning: 'So' }], 'length'), 'cut short'],
  [
    'cut reply',
    sse([{ content: 'Writing it.' }], 'length', { completion_tokens: 500 }),
    'cut short',
  ],
  ['cut call', sse([CUT], 'length'), '"write" was cut short'],
  ['cut call', sse([CUT], 'tool_calls'), '"write" was cut short'],
  ['unknown tool', sse([calling('print', {})]), 'tool'],
  ['missing argument', sse([calling('write', { path: 'secret.txt' })]), 'content'],
  ['broken stream', sse([{ reasoning: 'Open' }], null), 'broke off'],
  ['server parse error', failing(500, "error parsing tool call: raw='secret'"), 'could not parse'],
  [
    'server parse error',
    event({ error: { message: 'Failed to parse input at pos 3' } }),
    'could not parse',
  ],
]

test.each(FAULTS)(
  '%s: the model is asked again, and the host sees one good reply',
  async (kind, response, cause) => {
    const { ask, sent } = guarded([response, READ])
    expect(await ask()).toMatchObject({
      calls: ['read {"path":"a"}'],
      finishes: ['tool_calls'],
      usages: [{ prompt_tokens: 2 }],
      error: undefined,
    })
    expect(sent[1]).toEqual({
      ...REQUEST,
      messages: [{ role: 'user', content: expect.stringMatching(/^Go\.\n\n\[/) }],
    })
    expect(lastWords(sent[1])).toContain(cause)
    expect(logged()).toEqual([{ retries: [kind] }])
  },
)

test.each(FAULTS)(
  '%s: after two retries the turn ends with the cause, every time',
  async (kind, response, cause) => {
    const { ask, sent } = guarded([response])
    for (const _time of [1, 2])
      expect(await ask()).toMatchObject({
        calls: [],
        finishes: [],
        error: expect.stringContaining(cause),
      })
    expect(sent).toHaveLength(6)
    expect(logged()[1]).toEqual({ retries: [kind, kind], stopped: kind })
    expect(readFileSync(logFile(), 'utf8')).not.toContain('secret')
  },
)

test.each([
  ['a title', { profile: { purposeOf: () => 'title' } }],
  ['a cloud provider', { route: { selfHosted: false } }],
  ['askAgain off', { settings: { askAgain: false } }],
])('an empty reply is left alone for %s', async (_name, options) => {
  const { ask, sent } = guarded([sse([])], options)
  expect([await ask(), sent.length]).toMatchObject([{ finishes: ['stop'], error: undefined }, 1])
})

test('an answer that reaches its limit is kept, and the user is told each time', async () => {
  const { ask, sent, said } = guarded([
    sse([{ content: 'A long answer' }], 'length', { completion_tokens: 3 }),
  ])
  for (const _time of [1, 2])
    expect(await ask()).toMatchObject({ text: 'A long answer', finishes: ['length'] })
  expect([sent.length, said.filter((line) => line.includes('was cut')).length]).toEqual([2, 2])
})

test('whole calls run once, and the next step asks for the cut one', async () => {
  const { ask, sent } = guarded([
    sse([calling('read', '{ "path": "a" }'), CUT], 'length'),
    sse([{ content: 'Done.' }]),
  ])
  expect(await ask()).toMatchObject({ calls: ['read { "path": "a" }'], finishes: ['tool_calls'] })
  const messages = [
    ...REQUEST.messages,
    { role: 'assistant', ...calling('read', { path: 'a' }) },
    { role: 'tool', tool_call_id: 'call_0', content: 'text' },
  ]
  await ask({ messages })
  await ask({ messages })
  expect(sent.map(lastWords)).toEqual([
    'Go.',
    expect.stringMatching(/^text\n\n.*"write" was cut short/),
    'text',
  ])
})

test('the text twin of a parsed call runs once, and a rescue and a mend are counted', async () => {
  const text = (path) => ({
    content: `<tool_call>{"name":"read","arguments":{"path":"${path}"}}</tool_call>`,
  })
  const { ask, said } = guarded([
    sse([text('a'), text('b'), calling('functions.read', { path: 'a' })]),
  ])
  expect(await ask()).toMatchObject({ text: '', calls: ['read {"path":"a"}', 'read {"path":"b"}'] })
  expect([logged(), said]).toEqual([
    [{ rescued: 1, mended: 1 }],
    [expect.stringContaining('as text')],
  ])
})

test('each part has its own switch', async () => {
  const markup = '<tool_call>{"name":"read","arguments":{"path":"a"}}</tool_call>'
  expect(
    await guarded([sse([{ content: markup }])], { settings: { textCalls: false } }).ask(),
  ).toMatchObject({ text: markup, calls: [] })
  const quoted = sse([calling('read', { path: 'a', limit: '1' })])
  expect((await guarded([quoted], { settings: { mendCalls: false } }).ask()).calls).toEqual([
    'read {"path":"a","limit":"1"}',
  ])
  const once = { settings: { askAgain: false } }
  expect((await guarded([sse([calling('print', { a: 1 })])], once).ask()).calls).toEqual([
    'print {"a":1}',
  ])
  expect(await guarded([sse([CUT]), READ], once).ask()).toMatchObject({
    calls: [],
    error: expect.stringContaining('cut short'),
  })
})

test("a retry's text starts a new paragraph, and its error reaches the host", async () => {
  const first = sse([{ content: 'Looking.' }, calling('print', {})])
  expect((await guarded([first, sse([{ content: 'I cannot.' }])]).ask()).text).toBe(
    'Looking.\n\nI cannot.',
  )
  expect((await guarded([first, failing(503, 'model is loading')]).ask()).error).toBe(
    'model is loading',
  )
})

test.each(['abort', 'cancel'])("the host's %s stops a retry", async (how) => {
  const host = new AbortController()
  const hanging = (_request, { signal }) =>
    new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
  const retry = vi.fn(hanging)
  const { open, sent } = guarded([sse([]), retry])
  const reader = (await open({}, { signal: host.signal })).body.getReader()
  await reader.read()
  await vi.waitFor(() => expect(sent).toHaveLength(2))
  if (how === 'abort') host.abort()
  else await reader.cancel()
  await reader.closed.catch(() => {})
  expect([retry.mock.calls[0][1].signal.aborted, sent.length]).toEqual([true, 2])
})

const llamaServer = (url) =>
  url.includes('/props') ? { default_generation_settings: { n_ctx: 4096 } } : {}

test('a call that was plainly meant is held to a schema once, and its bare JSON runs', async () => {
  const incomplete = sse([calling('write', { path: 'a' })])
  const json = sse([{ content: '{"name": "write", "arguments": {"path": "a", "content": "b"}}' }])
  const rescued = guarded([incomplete, json], { probe: llamaServer })
  expect(await rescued.ask()).toMatchObject({
    text: '',
    calls: ['write {"path":"a","content":"b"}'],
  })
  expect(rescued.sent[1].response_format.json_schema.schema.properties.name.enum).toEqual(['write'])

  const honest = guarded(
    [incomplete, failing(400, 'no schemas here'), sse([{ content: 'I lack the text.' }])],
    { probe: llamaServer },
  )
  expect((await honest.ask()).text).toBe('I lack the text.')
  expect(honest.sent.map((request) => 'response_format' in request)).toEqual([false, true, false])

  const empty = guarded([sse([]), READ], { probe: llamaServer })
  await empty.ask()
  expect(empty.sent[1].response_format).toBeUndefined()
})

test('a reply that was cut at its limit gets more room', async () => {
  const { ask, sent } = guarded([sse([CUT], 'length'), READ], { probe: llamaServer })
  await ask({ max_tokens: 200 })
  expect(sent.map(({ max_tokens }) => max_tokens > 400)).toEqual([false, true])
})

test('the model is never forced to fill in what it left out of a change to a file', async () => {
  const options = { probe: llamaServer, profile: { toolRoles: { write: 'write' } } }
  const { ask, sent } = guarded([sse([calling('write', { path: 'a' })]), READ], options)
  await ask()
  expect([lastWords(sent[1]).includes('content'), sent[1].response_format]).toEqual([
    true,
    undefined,
  ])
})

test.each([
  ['1: red\n2: green\n3: teal', 2],
  ['1: wash\n2: dry', 1],
])('a write of %j after a numbered read takes %i requests', async (content, requests) => {
  const { ask, sent } = guarded([sse([calling('write', { path: 'a', content })]), READ], {
    profile: { toolRoles: { read: 'read', write: 'write' } },
  })
  const result = {
    role: 'tool',
    tool_call_id: 'call_0',
    content: '<path>a</path>\n1: red\n2: green\n3: blue',
  }
  await ask({
    messages: [
      ...REQUEST.messages,
      { role: 'assistant', ...calling('read', { path: 'a' }) },
      result,
    ],
  })
  expect(sent).toHaveLength(requests)
})
