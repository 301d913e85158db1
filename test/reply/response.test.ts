import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { guardResponse } from '../../plugin/reply/response.ts'
import { holdsCallAsText } from '../../plugin/reply/text-call.ts'
import { chunkOf, fragment } from './calls/host.ts'

const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`
const DONE = 'data: [DONE]\n\n'
const calling = (text) => event(chunkOf({ tool_calls: [fragment(0, 'call_0', 'read', text)] }))
const watcher = (more = {}) => ({
  repair: 'calls',
  onEnd: () => {},
  onFailure: expect.unreachable,
  ...more,
})

const guard = (body, more = {}, init = {}) =>
  guardResponse(new Response(body, init), true, watcher(more))
const eventsOf = async (response) =>
  (await response.text()).match(/(?<=^data: )\{.*/gm).map((json) => JSON.parse(json))
const deltasOf = (events) => events.map(({ choices }) => choices[0].delta)

test('any split of the bytes, line ending and comment gives the same reply', async () => {
  const stream = `: ping\n\n${event(chunkOf({ content: '中文😀 "usage": 1' }))}${calling('{"a":"一"}')}${calling('{"a":"二"}')}${event(chunkOf({}, 'stop'))}${DONE}`
  const property = fc.asyncProperty(
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.array(fc.nat()),
    async (ending, cuts) => {
      const bytes = Buffer.from(stream.replaceAll('\n', ending))
      const ends = [...cuts.map((cut) => cut % bytes.length), bytes.length].sort((a, b) => a - b)
      const events = await eventsOf(
        await guard(ReadableStream.from(ends.map((end, n) => bytes.subarray(ends[n - 1], end)))),
      )
      const calls = deltasOf(events).flatMap((delta) => delta.tool_calls ?? [])
      expect(deltasOf(events)[0].content).toBe('中文😀 "usage": 1')
      expect(calls.map((call) => [call.index, call.function.arguments])).toEqual([
        [0, '{"a":"一"}'],
        [1, '{"a":"二"}'],
      ])
      expect(calls[0].id).not.toBe(calls[1].id)
      expect(events.at(-1).choices[0].finish_reason).toBe('tool_calls')
    },
  )
  await fc.assert(property, { seed: 2, numRuns: 200 })
})

test('a slow reader holds the server back, and cancelling reaches it', async () => {
  let pulls = 0
  const cancel = vi.fn()
  const pull = (controller) =>
    controller.enqueue(Buffer.from(event(chunkOf({ content: String(pulls++) }))))
  const reader = (await guard(new ReadableStream({ pull, cancel }))).body.getReader()
  expect(Buffer.from((await reader.read()).value).toString()).toContain('"content":"0"')
  await sleep(20)
  expect(pulls).toBeLessThan(6)
  await reader.cancel('enough')
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledWith('enough'))
})

test('an error in the body reaches the reader unchanged', async () => {
  const error = new DOMException('stopped', 'AbortError')
  const response = await guard(
    new ReadableStream({ pull: (controller) => controller.error(error) }),
  )
  await expect(response.text()).rejects.toBe(error)
})

test('headers and error responses pass through', async () => {
  const response = await guard(
    DONE,
    {},
    { headers: { 'x-request-id': '7', 'content-length': '14' } },
  )
  expect([response.headers.get('x-request-id'), response.headers.get('content-length')]).toEqual([
    '7',
    null,
  ])
  const failed = new Response('busy', { status: 503 })
  expect(await guardResponse(failed, true, watcher())).toBe(failed)
})

test.each(['calls', 'ending'])(
  'a reply that ends with no finish reason gets one, repairing %s',
  async (repair) => {
    const events = await eventsOf(await guard(event(chunkOf({ content: 'Hi' })) + DONE, { repair }))
    expect(events.at(-1).choices[0].finish_reason).toBe('stop')
  },
)

test('a stream that just stops ends in an error', async () => {
  const events = await eventsOf(await guard(event(chunkOf({ content: 'Hi' }))))
  expect(events.at(-1).error.message).toContain('ended before the reply did')
})

test('with repair off, a reply is only watched', async () => {
  const stream = calling('{}') + event({ choices: [], usage: { prompt_tokens: 12 } }) + DONE
  const onEnd = vi.fn()
  expect(await (await guard(stream, { repair: 'nothing', onEnd })).text()).toBe(stream)
  expect(onEnd.mock.calls).toMatchObject([[{ promptTokens: 12, hasCalls: true }]])
})

test('a plain JSON reply is repaired, or becomes an error if its call was cut short', async () => {
  const plain = (...texts) => {
    const tool_calls = texts.map((text) => fragment(undefined, 'call_0', 'read', text))
    return guardResponse(
      Response.json({ choices: [{ message: { tool_calls }, finish_reason: 'stop' }] }),
      false,
      watcher(),
    )
  }
  const { message } = (await (await plain('{}', { a: 1 })).json()).choices[0]
  expect(new Set(message.tool_calls.map(({ id }) => id)).size).toBe(2)
  expect(message.tool_calls[1].function.arguments).toBe('{"a":1}')
  const cut = await plain('{"a":"b')
  expect([cut.status, await cut.text()]).toEqual([400, expect.stringContaining('cut short')])
})

test.each([
  ['<tool_call>\n{"name": "read"}', true],
  ['```json\n{"name": "read", "arguments": {}}\n```', true],
  ['{"name": "Ada", "arguments": []}', false],
  ['Qwen wraps calls in `<tool_call>` tags.', false],
])('%j holds a call as text: %s', (text, expected) => {
  expect(holdsCallAsText(text, ['read'])).toBe(expected)
})
