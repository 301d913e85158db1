/** The servers that are only mocked: their kind, window and count, and a long request through the whole guard. */
import { describe, expect, test } from 'vitest'
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { Guard } from '../../plugin/guard/guard.ts'
import { Notices } from '../../plugin/guard/notices.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { Unreachable } from '../../plugin/servers/client.ts'
import { recogniseServer } from '../../plugin/servers/kinds.ts'
import { say } from '../../scripts/demo/scripted-server.ts'
import { scratchHome } from '../scripts/setup/home.ts'
import { countOf, mockLmStudio, mockSglang, mockVllm, startMock } from './mocks.ts'

const STUDIO_MODEL = 'qwen/qwen3-8b'

async function windowOf({ client }, model) {
  const server = await recogniseServer(client)
  return [server?.kind, (await server?.loaded(client, model))?.window]
}

function conversation(model, steps) {
  const step = (nth) => [
    {
      role: 'assistant',
      tool_calls: [
        { id: `call_${nth}`, type: 'function', function: { name: 'read', arguments: '{}' } },
      ],
    },
    {
      role: 'tool',
      tool_call_id: `call_${nth}`,
      content: `Some plain words from file ${nth}.\n`.repeat(60),
    },
  ]
  const messages = [
    { role: 'user', content: 'Read every file.' },
    ...Array.from({ length: steps }, (_, nth) => step(nth)).flat(),
  ]
  return {
    model,
    messages,
    tools: [{ type: 'function', function: { name: 'read' } }],
    stream: true,
    max_tokens: 32_000,
  }
}

async function sendGuarded(mock, request) {
  scratchHome()
  const guard = new Guard(dshProfile, DEFAULT_SETTINGS, new Notices(() => {}))
  const send = guard.wrap(fetch, () => ({ selfHosted: true, declared: () => ({}) }))
  const response = await send(`${mock.url}/chat/completions`, {
    method: 'POST',
    body: JSON.stringify(request),
  })
  return { text: await response.text(), report: guard.latest?.report }
}

describe('vLLM', () => {
  test('gives the window of a model, and of the parent for a LoRA adapter', async () => {
    const mock = await mockVllm()
    expect(await windowOf(mock, 'qwen')).toEqual(['vLLM', 8192])
    expect(await windowOf(mock, 'sql-lora')).toEqual(['vLLM', 8192])
    expect(await windowOf(mock, 'other')).toEqual(['vLLM', undefined])
  })

  test('counts with the fields that change the prompt', async () => {
    const { client, asked } = await mockVllm()
    const shaping = { chat_template_kwargs: { enable_thinking: false } }
    const request = { ...conversation('qwen', 2), ...shaping }
    expect(await (await recogniseServer(client)).count(client, request)).toBe(countOf(request))
    expect(asked.at(-1)).toMatchObject({ path: 'POST /tokenize', body: shaping })
  })

  test('gives only a bound for a request with an effort, which /tokenize ignores', async () => {
    const { client } = await mockVllm()
    const request = { ...conversation('qwen', 2), reasoning_effort: 'high' }
    const isWithin = await (await recogniseServer(client)).count(client, request)
    const count = countOf(request)
    expect([await isWithin(count), await isWithin(count + 200)]).toEqual([false, true])
  })
})

describe.each([
  ['1.0', false],
  ['0.5', true],
])('SGLang %s', (_version, old) => {
  test('gives the longest prompt that it takes, under any model name', async () => {
    expect(await windowOf(await mockSglang({ old }), 'any name')).toEqual(['SGLang', 8186])
  })

  test('gives the size of a KV cache that is smaller than the context length', async () => {
    expect(await windowOf(await mockSglang({ old, pool: 5000 }), 'qwen')).toEqual(['SGLang', 4994])
  })

  test('asks the scheduler only once', async () => {
    const { client, asked } = await mockSglang({ old })
    const server = await recogniseServer(client)
    await server.loaded(client, 'qwen')
    asked.length = 0
    await server.loaded(client, 'qwen')
    expect(asked.map(({ path }) => path)).toEqual(['GET /v1/models'])
  })

  test(old ? 'cannot count' : 'counts a request whose reply cap is past the window', async () => {
    const { client } = await mockSglang({ old })
    const request = conversation('qwen', 2)
    expect(await (await recogniseServer(client)).count(client, request)).toBe(
      old ? undefined : countOf(request),
    )
  })
})

describe('LM Studio', () => {
  test('gives the window of the instance, model or quantization that is named', async () => {
    const mock = await mockLmStudio()
    expect(await windowOf(mock, 'roomy')).toEqual(['LM Studio', 16_384])
    expect(await windowOf(mock, STUDIO_MODEL)).toEqual(['LM Studio', 4096])
    expect(await windowOf(mock, `${STUDIO_MODEL}@q4_k_m`)).toEqual(['LM Studio', 4096])
    expect(await windowOf(mock, 'other')).toEqual(['LM Studio', undefined])
    expect(mock.requests).toEqual([])
  })

  test.each([false, true])('is never asked to write in order to load (0.3: %s)', async (old) => {
    const mock = await mockLmStudio({ old, loaded: false })
    expect(await windowOf(mock, STUDIO_MODEL)).toEqual(['LM Studio', undefined])
    expect(mock.requests).toEqual([])
  })
})

describe('through the guard', () => {
  test.each([
    ['vLLM', () => mockVllm(), 'qwen', 'exact'],
    ['SGLang 1.0', () => mockSglang(), 'qwen', 'exact'],
    ['SGLang 1.0 with a small KV cache', () => mockSglang({ pool: 5000 }), 'qwen', 'exact'],
    ['SGLang 0.5', () => mockSglang({ old: true }), 'qwen', 'estimated'],
    [
      'LM Studio, with the model not yet loaded',
      () => mockLmStudio({ loaded: false }),
      STUDIO_MODEL,
      'estimated',
    ],
  ])('%s answers a request that was too long', async (_name, start, model, method) => {
    const mock = await start()
    const { text, report } = await sendGuarded(mock, conversation(model, 30))
    expect(text).toContain('"content":"ok"')
    expect(report).toMatchObject({ outcome: 'fitted', method })
    if (method === 'exact') expect(mock.requests).toHaveLength(1)
  })

  test("SGLang 0.5's error inside a stream leads to one refit", async () => {
    const mock = await mockSglang({ old: true })
    const request = conversation('qwen', 1)
    request.messages[0].content = 'Internationalization considerations notwithstanding '.repeat(200)
    const { text } = await sendGuarded(mock, request)
    expect(mock.requests).toHaveLength(2)
    expect(text).toContain('"content":"ok"')
  })
})

describe('other servers', () => {
  test('a gateway that lists models without a window is of no kind', async () => {
    const { client } = await startMock(() => say('ok'), {
      'GET /v1/models': () => ({ data: [{ id: 'qwen' }] }),
    })
    expect(await recogniseServer(client)).toBeUndefined()
  })

  test('a gateway that fails on the paths that it does not route is still recognised', async () => {
    const routes = { 'GET /v1/models': () => ({ data: [{ id: 'qwen', max_model_len: 4096 }] }) }
    expect(
      await windowOf(
        await startMock(
          () => say('ok'),
          routes,
          () => [502, {}],
        ),
        'qwen',
      ),
    ).toEqual(['vLLM', 4096])
  })

  test('llama.cpp while it loads is not taken for a server of no kind', async () => {
    const loading = [
      503,
      { error: { code: 503, message: 'Loading model', type: 'unavailable_error' } },
    ]
    const { client } = await startMock(
      () => say('ok'),
      {},
      () => loading,
    )
    await expect(recogniseServer(client)).rejects.toThrow(Unreachable)
  })
})
