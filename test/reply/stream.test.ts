import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { Judge } from '../../plugin/reply/judge.ts'
import { chunkOf, fragment } from './calls/host.ts'
import { calling, DONE, event, failing, guarded, REQUEST, received, sse } from './guarded.ts'

afterEach(() => vi.useRealTimers())

const streaming = (source) => () => new Response(new ReadableStream(source))
const CLOUD = { route: { selfHosted: false } }

test.each([true, false])(
  'any split of the bytes, line ending and comment gives the same reply (self-hosted: %s)',
  async (selfHosted) => {
    const stream = `: ping\n\n${sse([{ content: '中文😀 "usage": 1' }, calling('read', { path: '一' }), calling('read', { path: '二' })])}`
    let pieces = []
    const { ask } = guarded([() => new Response(ReadableStream.from(pieces))], {
      route: { selfHosted },
    })
    const property = fc.asyncProperty(
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.array(fc.nat()),
      async (ending, cuts) => {
        const bytes = Buffer.from(stream.replaceAll('\n', ending))
        const ends = [...cuts.map((cut) => cut % bytes.length), bytes.length].sort((a, b) => a - b)
        pieces = ends.map((end, n) => bytes.subarray(ends[n - 1], end))
        const reply = await ask()
        expect(reply).toMatchObject({
          text: '中文😀 "usage": 1',
          calls: ['read {"path":"一"}', 'read {"path":"二"}'],
          finishes: ['tool_calls'],
        })
        expect(new Set(reply.ids).size).toBe(2)
      },
    )
    await fc.assert(property, { seed: 2, numRuns: 150 })
  },
)

test('an ordinary answer passes byte for byte, and is asked for once', async () => {
  const body = sse(
    [
      { role: 'assistant', content: '' },
      { reasoning: 'Hm.' },
      { content: 'It is ' },
      { content: 'done.' },
    ],
    'stop',
    { prompt_tokens: 9, completion_tokens: 50 },
  )
  const { ask, sent } = guarded([body])
  expect([(await ask()).body, sent.length]).toEqual([body, 1])
})

test('a slow reader holds the server back, and cancelling reaches it', async () => {
  let pulls = 0
  const cancel = vi.fn()
  const pull = (controller) =>
    controller.enqueue(Buffer.from(event(chunkOf({ content: `word${pulls++} ` }))))
  const reader = (await guarded([streaming({ pull, cancel })]).open()).body.getReader()
  expect(Buffer.from((await reader.read()).value).toString()).toContain('word0')
  await sleep(20)
  expect(pulls).toBeLessThan(6)
  await reader.cancel('enough')
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledWith('enough'))
})

test('an error in the body reaches the reader unchanged', async () => {
  const error = new DOMException('stopped', 'AbortError')
  const { open, sent } = guarded([streaming({ pull: (controller) => controller.error(error) })])
  await expect((await open()).text()).rejects.toBe(error)
  expect(sent).toHaveLength(1)
})

test('headers and error responses pass through', async () => {
  const headers = { 'x-request-id': '7', 'content-length': '14' }
  const response = await guarded([() => new Response(DONE, { headers })], CLOUD).open()
  expect([response.headers.get('x-request-id'), response.headers.get('content-length')]).toEqual([
    '7',
    null,
  ])
  const { ask, sent } = guarded([failing(503, 'busy')])
  expect([await ask(), sent.length]).toMatchObject([{ status: 503, error: 'busy' }, 1])
})

test.each([{}, CLOUD])(
  'a reply that is marked as done gets a finish reason, with %j',
  async (options) => {
    const { ask } = guarded([event(chunkOf({ content: 'Hi' })) + DONE], options)
    expect(await ask()).toMatchObject({ text: 'Hi', finishes: ['stop'] })
  },
)

test('from a cloud provider, a stream that just stops ends in an error', async () => {
  const { ask, sent } = guarded([sse([{ content: 'Hi' }], null)], CLOUD)
  expect([(await ask()).error, sent.length]).toEqual([
    expect.stringContaining('ended before the reply did'),
    1,
  ])
})

test('with repair off, a reply is only watched', async () => {
  const body = sse([calling('functions.read', {})], 'stop', { prompt_tokens: 12 })
  expect((await guarded([body], { settings: { repair: false } }).ask()).body).toBe(body)
})

test('a plain reply goes through the same stages, and is asked for again', async () => {
  const plain = (message) => () =>
    Response.json({ id: 'one', choices: [{ message, finish_reason: 'stop' }] })
  const { ask } = guarded([
    plain({ tool_calls: [fragment(undefined, 'call_0', 'read', '{"path":"a')] }),
    plain({
      content: 'Two.\n<tool_call>{"name":"read","arguments":{"path":"b"}}</tool_call>',
      tool_calls: [fragment(undefined, 'call_0', 'read', { path: 'a' })],
    }),
  ])
  const reply = await ask({ stream: false })
  expect(reply).toMatchObject({
    calls: ['read {"path":"a"}', 'read {"path":"b"}'],
    finishes: ['tool_calls'],
  })
  expect([reply.text.trim(), new Set(reply.ids).size]).toEqual(['Two.', 2])
  const blank = await guarded([plain({ content: '' })]).ask({ stream: false })
  expect(blank).toMatchObject({ status: 400, error: expect.stringContaining('was empty') })
})

test('when a stage fails in itself, the host gets all that the server sent, and the user is told', async () => {
  vi.spyOn(Judge.prototype, 'end').mockImplementationOnce(() => undefined.boom)
  const { ask, said } = guarded([
    sse([{ content: 'Here.' }, calling('read', { path: 'a' })], 'tool_calls'),
  ])
  expect(await ask()).toMatchObject({
    text: 'Here.',
    calls: ['read {"path":"a"}'],
    finishes: ['tool_calls'],
  })
  expect(said).toEqual([expect.stringContaining('a reply went unrepaired')])
})

test('while a slow call is held the host hears a beat, and the server is never sent one', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  const events = sse([
    calling('write', '{"path":"a","content":"'),
    ...[...'abcdefgh', '"}'].map((text) => ({
      tool_calls: [fragment(0, undefined, undefined, text)],
    })),
  ]).split(/(?<=\n\n)/)
  const pull = (controller) => {
    vi.advanceTimersByTime(1000)
    if (events.length) controller.enqueue(Buffer.from(events.shift()))
    else controller.close()
  }
  const { open, ask, sent } = guarded([streaming({ pull }), sse([{ content: 'Done.' }])], {
    route: { idleTimeoutMs: 12_000 },
  })
  const { body, calls } = await received(await open())
  const beats = body.match(/(?<="reasoning_content":")[^"]+/g)
  expect([beats.length >= 3, beats.join('').trim(), calls]).toEqual([
    true,
    '',
    ['write {"path":"a","content":"abcdefgh"}'],
  ])
  await ask({
    messages: [
      ...REQUEST.messages,
      { role: 'assistant', content: 'Hm', reasoning_content: `Think.${beats.join('')}` },
      ...REQUEST.messages,
    ],
  })
  expect(sent[1].messages[1].reasoning_content).toBe('Think.')
})

test('a backlog of text is joined, in order and without what stands between', async () => {
  const words = (from) =>
    Array.from({ length: 100 }, (_, n) => ({ role: 'assistant', content: `w${from + n} ` }))
  const deltas = [...words(0), { content: '', reasoning: 'Hm.' }, ...words(100)]
  const { text, body } = await guarded([sse(deltas)]).ask()
  expect(text).toBe(deltas.map(({ content }) => content).join(''))
  expect(body).toMatch(/w99 .*"Hm\.".*w100 /s)
  expect(body.match(/^data/gm).length).toBeLessThan(40)
})
