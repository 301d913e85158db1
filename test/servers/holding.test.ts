/** What the host sees while a reply is held or a request waits. */
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { deferred } from '../../plugin/servers/waiting.ts'
import { say } from '../../scripts/demo/scripted-server.ts'
import { guarding } from './guarded.ts'
import { countOf, json, startMock } from './mocks.ts'
import { conversation, reads } from './requests.ts'

const PROPS = () => ({ default_generation_settings: { n_ctx: 8192 } })
const LLAMA = { 'GET /props': PROPS, 'GET /props?model=tiny': PROPS }
const CROWDED = {
  error: { code: 500, message: 'Context size has been exceeded.', type: 'server_error' },
}

const event = (delta, fields = {}, finish_reason = null) =>
  `data: ${JSON.stringify({ ...fields, choices: [{ index: 0, delta, finish_reason }] })}\n\n`

/** Writes a word every 20 ms until `end` is called. */
async function slowServer(routes, fields = {}) {
  const state = { isOver: false, closed: 0 }
  const mock = await startMock(async (request, response) => {
    response
      .on('close', () => state.closed++)
      .writeHead(200, { 'content-type': 'text/event-stream' })
    for (let n = 0; n < 3000 && !state.isOver && !response.destroyed; n++) {
      response.write(event({ content: `word${n} ` }, fields))
      await sleep(20)
    }
    response.end(
      `${event({}, { usage: { prompt_tokens: countOf(request) } }, 'stop')}data: [DONE]\n\n`,
    )
  }, routes)
  return { ...mock, state }
}

async function readUntil(response: Response, pattern: RegExp) {
  const reader = response.body.getReader()
  let text = ''
  while (!pattern.test(text)) {
    const { value } = await reader.read()
    if (!value) break
    text += Buffer.from(value)
  }
  reader.releaseLock()
  return text
}

const OLLAMA = { system_fingerprint: 'fp_ollama' }

test.each([
  ['a told window', LLAMA, {}, {}],
  ['a server of no known kind', {}, {}, {}],
  ['a hidden Ollama with a stated window', {}, OLLAMA, { window: 32_768 }],
])('text streams from %s', async (_server, routes, fields, settings) => {
  const { url, state } = await slowServer(routes, fields)
  const response = await guarding(url, { settings }).start(conversation(reads(5)))
  expect(await readUntil(response, /word0/)).toContain('word0')
  expect(state.closed).toBe(0)
  await response.body.cancel()
  await expect.poll(() => state.closed, { timeout: 20_000 }).toBe(1)
})

test('a held reply shows signs of life within the idle timeout, and then arrives whole', async () => {
  const { url, state } = await slowServer({}, OLLAMA)
  const { start, said } = guarding(url, { route: { idleTimeoutMs: 400 } })
  const response = await start(conversation(reads(5)))
  const early = await readUntil(response, /reasoning_content/)
  expect([/reasoning_content/.test(early), /word/.test(early)]).toEqual([true, false])
  state.isOver = true
  expect(await readUntil(response, /\[DONE\]/)).toMatch(/word0 .*word1 .*"stop"/s)
  expect(said).toEqual([expect.stringContaining('shown only once it is complete')])
})

test('an abort ends a held reply, at the server too', async () => {
  const { url, state, requests } = await slowServer({}, OLLAMA)
  const abort = new AbortController()
  const sending = guarding(url).send(conversation(reads(5)), abort.signal)
  await expect.poll(() => requests.length, { timeout: 20_000 }).toBe(1)
  abort.abort()
  await expect(sending).rejects.toMatchObject({ name: 'AbortError' })
  await expect.poll(() => state.closed, { timeout: 20_000 }).toBe(1)
})

/** Fails its first request as slots that share a window do, and answers each later one when it is let go. */
async function crowdedServer(fail = (response) => json(response, 500, CROWDED)) {
  const waiting = []
  const mock = await startMock(async (_request, response) => {
    if (mock.requests.length === 1) return void (await fail(response))
    const { promise, resolve } = deferred()
    if (mock.requests.length > 2) await (waiting.push(resolve) && promise)
    return say('ok')
  }, LLAMA)
  return { ...mock, waiting }
}

test.each([
  ['as a status', undefined, 'ok'],
  ['inside the stream', (response) => response.end(`data: ${JSON.stringify(CROWDED)}\n\n`), 'ok'],
  [
    'after some text',
    async (response) => {
      response.write(event({ content: 'Half' }))
      await sleep(200)
      response.end(`data: ${JSON.stringify(CROWDED)}\n\n`)
    },
    expect.stringMatching(/^(?:Half\n\n)?ok$/),
  ],
])('a request that fails for a shared window %s is sent again', async (_how, fail, words) => {
  const { send, said } = guarding((await crowdedServer(fail)).url)
  const reply = await send(conversation(reads(6)))
  expect(reply).toMatchObject({ status: 200, words })
  expect(reply.text).not.toContain('error')
  expect(said).toEqual([expect.stringContaining('share one window')])
})

test('from then on large requests wait for each other, with signs of life, and an abort ends the wait', async () => {
  const { url, waiting, requests } = await crowdedServer()
  const { send, start } = guarding(url, { route: { idleTimeoutMs: 400 } })
  await send(conversation([]))

  const small = [send(conversation([])), send(conversation([]))]
  await expect.poll(() => waiting.length, { timeout: 20_000 }).toBe(2)
  for (const go of waiting.splice(0)) go()
  await Promise.all(small)

  const first = send(conversation(reads(6)))
  await expect.poll(() => waiting.length, { timeout: 20_000 }).toBe(1)
  const abort = new AbortController()
  const aborted = await start(conversation(reads(6)), abort.signal)
  const second = await start(conversation(reads(6)))
  expect(await readUntil(second, /reasoning_content/)).toContain('reasoning_content')
  abort.abort()
  await expect(aborted.text()).rejects.toMatchObject({ name: 'AbortError' })
  expect(requests).toHaveLength(5)

  waiting.pop()()
  await first
  await expect.poll(() => waiting.length, { timeout: 20_000 }).toBe(1)
  waiting.pop()()
  expect(await readUntil(second, /\[DONE\]/)).toContain('"content":"ok"')
  expect(requests).toHaveLength(6)
})

test('any other error reaches the host as the server sent it', async () => {
  const body = { error: { message: 'The model is asleep.' } }
  const { url, requests } = await startMock(
    (_request, response) => json(response, 409, body),
    LLAMA,
  )
  expect(await guarding(url).send(conversation([]))).toMatchObject({
    status: 409,
    text: JSON.stringify(body),
  })
  expect(requests).toHaveLength(1)
})

test('a host that aborts and reads no more gives up its place in the queue', async () => {
  const mock = await startMock((_request, response) => {
    if (mock.requests.length === 1) return json(response, 500, CROWDED)
    if (mock.requests.length > 2) return say('ok')
    const timer = setInterval(() => response.write(event({ content: 'word ' })), 5)
    response.on('close', () => clearInterval(timer))
  }, LLAMA)
  const { send, start } = guarding(mock.url)
  const abort = new AbortController()
  await start(conversation(reads(6)), abort.signal)
  const next = send(conversation(reads(6)))
  await sleep(200)
  abort.abort()
  expect((await next).words).toBe('ok')
})
