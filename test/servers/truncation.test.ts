/** A server that drops the start of a request without a word, and texts that only look as if it had. */
import fc from 'fast-check'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { say } from '../../scripts/demo/scripted-server.ts'
import { guarding } from './guarded.ts'
import { countOf, json, startMock } from './mocks.ts'
import { standInOllama } from './ollama-stand-in.ts'
import { conversation, lines, reads } from './requests.ts'

afterEach(() => vi.useRealTimers())

const controlsIn = ({ requests }) => requests.filter(({ max_tokens }) => max_tokens === 1)

test('whatever the window and the steps, no reply to a request that lost the task reaches the host', async () => {
  const windows = fc.constantFrom(4096, 5000, 6000, 8192, 10_240, 12_000, 16_384)
  const steps = fc.array(
    fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 30, max: 400 })),
    { minLength: 10, maxLength: 22 },
  )
  const property = fc.asyncProperty(
    windows,
    steps,
    fc.constantFrom('cut', 'halved'),
    async (window, sizes, atLimit) => {
      const { url } = await standInOllama({ hidden: true, window, atLimit })
      const { send, guard } = guarding(url)
      const outputs = sizes.map((size, nth) => lines(size, nth))
      for (let step = 0; step <= outputs.length; step++)
        expect((await send(conversation(outputs.slice(0, step)))).words).toBe('whole')
      expect(guard.latest.report?.window ?? window).toBeGreaterThan(window * 0.7)
    },
  )
  await fc.assert(property, {
    seed: 14,
    numRuns: Number(process.env.RUNS ?? 12),
    endOnFailure: true,
  })
})

describe('behind a gateway', () => {
  test.each([
    ['a streamed reply', {}, {}],
    ['a plain reply', { stream: false, stream_options: undefined }, {}],
    ['a host that asks for no usage', { stream_options: undefined }, {}],
    ['a gateway that hides what is behind it', {}, { signs: false }],
  ])('the window is learned, and the request sent again, for %s', async (_what, fields, kind) => {
    const { url } = await standInOllama({ hidden: true, ...kind })
    const { send, said } = guarding(url)
    const { words, report } = await send(conversation(reads(30), fields))
    expect([words, report.window]).toEqual(['whole', 8192])
    expect(said).toContainEqual(
      expect.stringMatching(/truncated a request to tiny.*set aside.*8,192/),
    )
  })

  test('a stated window that is too large is corrected', async () => {
    const { url } = await standInOllama({ hidden: true })
    const { words, report } = await guarding(url, { settings: { window: 32_768 } }).send(
      conversation(reads(15)),
    )
    expect([words, report.window]).toEqual(['whole', 8192])
  })

  test('once the window is learned, each step is one request', async () => {
    const mock = await standInOllama({ hidden: true })
    const { send } = guarding(mock.url)
    await send(conversation(reads(14)))
    mock.requests.length = 0
    for (let steps = 15; steps < 25; steps++) await send(conversation(reads(steps)))
    expect(mock.requests).toHaveLength(10)
  })

  test('the lesson expires, so a window that was raised is used', async () => {
    vi.useFakeTimers({ toFake: ['Date'] })
    const mock = await standInOllama({ hidden: true })
    const { send } = guarding(mock.url)
    const request = conversation(reads(20))
    await send(request)
    mock.state.window = 65_536
    vi.advanceTimersByTime(11 * 60_000)
    expect((await send(request)).words).toBe('whole')
    expect(mock.requests.filter(({ stream }) => stream).at(-1).messages).toEqual(request.messages)
  })
})

test.each([100, 1234, 4096, 5000])(
  'a server that always reports %i tokens teaches no window',
  async (tokens) => {
    const mock = await startMock(() => ({ ...say('ok'), usage: { prompt_tokens: tokens } }), {})
    const { send, said } = guarding(mock.url)
    for (let steps = 6; steps < 16; steps++)
      expect(await send(conversation(reads(steps)))).toMatchObject({
        words: 'ok',
        report: undefined,
      })
    expect(said).toEqual([])
    expect(controlsIn(mock).length).toBeLessThanOrEqual(2)
  },
)

test('a count that the server made is never doubted', async () => {
  const mock = await startMock(() => ({ ...say('ok'), usage: { prompt_tokens: 4096 } }), {
    'GET /v1/models': () => ({ data: [{ id: 'tiny', max_model_len: 32_768 }] }),
    'POST /tokenize': () => ({ count: 20_000 }),
  })
  const { send, said } = guarding(mock.url)
  for (const steps of [28, 29])
    expect((await send(conversation(reads(steps)))).report.window).toBe(32_768)
  expect([said, mock.requests.length]).toEqual([[], 2])
})

test('a suspicion that cannot be checked is said, and changes nothing', async () => {
  const { url } = await startMock(
    ({ stream }, response) =>
      stream ? { ...say('ok'), usage: { prompt_tokens: 4096 } } : json(response, 429, {}),
    {},
  )
  const { send, said } = guarding(url)
  expect(await send(conversation(reads(30)))).toMatchObject({ words: 'ok', report: undefined })
  expect(said).toEqual([expect.stringContaining('may have truncated')])
})

test('a gateway that leaves cached tokens out of its usage is soon left alone', async () => {
  let cached = ''
  const mock = await startMock((request) => {
    const prompt = JSON.stringify(request.messages)
    const isCached = prompt.startsWith(cached.slice(0, 5000))
    cached = prompt
    return {
      ...say('ok'),
      usage: { prompt_tokens: isCached ? 1500 + (prompt.length % 100) : countOf(request) },
    }
  }, {})
  const { send, said } = guarding(mock.url)
  for (let steps = 6; steps < 16; steps++)
    expect((await send(conversation(reads(steps)))).report).toBeUndefined()
  expect([said, controlsIn({ requests: mock.requests.slice(-7) })]).toEqual([[], []])
})

test('the user is told of a hidden Ollama that gives no usage', async () => {
  const chunk = {
    system_fingerprint: 'fp_ollama',
    choices: [{ delta: { content: 'ok' }, finish_reason: 'stop' }],
  }
  const { url } = await startMock(
    (_request, response) => void response.end(`data: ${JSON.stringify(chunk)}\n\n`),
    {},
  )
  const { send, said } = guarding(url)
  expect((await send(conversation(reads(6)))).words).toBe('ok')
  expect(said).toEqual([expect.stringContaining('neither the window of tiny nor its usage')])
})
