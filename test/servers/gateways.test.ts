/** Gateways and imitations of Ollama that cannot run here. Each stand-in has its original's paths and shapes. */
import { describe, expect, test } from 'vitest'
import { howToGetRoom } from '../../plugin/guard/messages.ts'
import { SERVER_KINDS } from '../../plugin/servers/kinds.ts'
import { say } from '../../scripts/demo/scripted-server.ts'
import { guarding } from './guarded.ts'
import { countOf, startMock } from './mocks.ts'
import { standInOllama } from './ollama-stand-in.ts'
import { conversation, reads, titleRequest } from './requests.ts'

const WINDOW = 6144
const list = (fields) => () => ({
  object: 'list',
  data: [{ id: 'tiny', object: 'model', ...fields }],
})
const props = () => ({ default_generation_settings: { n_ctx: WINDOW }, total_slots: 1 })

const IMITATION = {
  'GET /api/ps': () => ({ models: [{ name: 'tiny:latest', size: 0 }] }),
  'GET /api/tags': () => ({ models: [{ name: 'tiny:latest' }] }),
  'POST /api/generate': () => ({ response: 'Once upon a time', done: true }),
}

const LLAMA_SWAP = {
  'GET /v1/models': list({ owned_by: 'llama-swap' }),
  'GET /upstream/tiny/props?model=tiny': props,
  'POST /upstream/tiny/apply-template': (request) => ({ prompt: String(countOf(request)) }),
  'POST /upstream/tiny/tokenize': ({ content }) => ({ tokens: Array(Number(content)).fill(1) }),
}

const DOCKER = {
  ...IMITATION,
  'GET /engines/v1/models': list({
    id: 'docker.io/ai/tiny:latest',
    owned_by: 'docker',
    dmr: { context_window: WINDOW },
  }),
}

const deployment = (litellm_params, model_info = {}) => ({
  'GET /model/info': () => ({ data: [{ model_name: 'tiny', litellm_params, model_info }] }),
})

test.each([
  ['llama-swap', '/v1', LLAMA_SWAP, /llama-swap's config/],
  [
    'llama-swap',
    '/v1',
    {
      'GET /v1/models': list({ owned_by: 'llama-swap' }),
      'GET /upstream/tiny/v1/models': list({ max_model_len: WINDOW }),
    },
    /llama-swap/,
  ],
  [
    'KoboldCpp',
    '/v1',
    { ...IMITATION, 'GET /v1/models': list({ owned_by: 'koboldcpp' }), 'GET /props': props },
    /--contextsize 32768/,
  ],
  [
    'Lemonade',
    '/api/v1',
    {
      ...IMITATION,
      'GET /api/v1/models': list({
        owned_by: 'lemonade',
        context_length: WINDOW,
        max_context_window: 40_960,
      }),
    },
    /lemonade load tiny --ctx-size 32768/,
  ],
  [
    'Docker Model Runner',
    '/engines/v1',
    DOCKER,
    /docker model configure --context-size 32768 tiny/,
  ],
  [
    'LocalAI',
    '/v1',
    {
      ...IMITATION,
      'GET /v1/models': list({}),
      'GET /.well-known/localai.json': () => ({ endpoints: {} }),
      'POST /api/show': () => ({ model_info: { 'general.context_length': WINDOW } }),
    },
    /context_size: 32768/,
  ],
  [
    'TabbyAPI',
    '/v1',
    { 'GET /v1/models': list({ owned_by: 'tabbyAPI' }), 'GET /props': props },
    /max_seq_len/,
  ],
  ['oMLX', '/v1', { 'GET /v1/models': list({ owned_by: 'omlx', max_model_len: WINDOW }) }, /oMLX/],
  [
    'Open WebUI',
    '/api',
    { 'GET /ollama/api/ps': () => ({ models: [{ name: 'tiny:latest', context_length: WINDOW }] }) },
    /num_ctx to 32768/,
  ],
  [
    'Open WebUI',
    '/ollama/v1',
    {
      'GET /api/config': () => ({ features: {} }),
      'GET /ollama/api/ps': () => ({ models: [{ name: 'tiny:latest', context_length: WINDOW }] }),
    },
    /Open WebUI/,
  ],
  [
    'LiteLLM',
    '/v1',
    deployment({ model: 'ollama_chat/tiny', num_ctx: WINDOW }, { max_input_tokens: 131_072 }),
    /litellm_params/,
  ],
  [
    'LiteLLM',
    '/v1',
    deployment(
      { model: 'hosted_vllm/tiny', api_base: 'http://gpu.invalid' },
      { max_input_tokens: WINDOW },
    ),
    /LiteLLM/,
  ],
])(
  '%s at %s tells its window, gets its own advice, and is never asked to write: %#',
  async (server, path, routes, advice) => {
    const mock = await startMock(() => say('ok'), routes)
    const { send, guard, said } = guarding(mock.url.replace('/v1', path))
    for (const steps of [12, 13]) expect((await send(conversation(reads(steps)))).words).toBe('ok')
    expect(guard.latest).toMatchObject({ server, report: { window: WINDOW, outcome: 'fitted' } })
    expect(said[0]).toMatch(advice)
    expect(mock.requests).toHaveLength(2)
    expect(mock.asked.filter(({ path }) => /generate|api\/chat/.test(path))).toEqual([])
  },
)

test('an imitation of Ollama that is not known gets no load probe', async () => {
  const mock = await startMock(() => say('ok'), IMITATION)
  const { send } = guarding(mock.url)
  for (const steps of [1, 2, 3]) await send(conversation(reads(steps)))
  const asked = mock.asked.length
  for (const steps of [4, 5, 6]) await send(conversation(reads(steps)))
  expect(mock.asked.map(({ path }) => path)).not.toContain('POST /api/generate')
  expect(mock.asked).toHaveLength(asked)
})

test('llama-swap counts through to its model, and starts none for a title', async () => {
  const mock = await startMock(() => say('ok'), LLAMA_SWAP)
  const { send } = guarding(mock.url)
  await send(titleRequest('small'))
  expect(mock.asked.map(({ path }) => path)).toEqual(['GET /v1/models'])
  expect((await send(conversation(reads(12)))).report.method).toBe('exact')
})

test.each([
  [
    'a configured window',
    { 'GET /engines/_configure?model=tiny': () => [200, [{ Config: { 'context-size': 16_384 } }]] },
    {},
  ],
  ['a stated window', {}, { window: 16_384 }],
])("%s comes before Docker Model Runner's packaged one", async (_what, routes, settings) => {
  const { url } = await startMock(() => say('ok'), { ...DOCKER, ...routes })
  const { report } = await guarding(url.replace('/v1', '/engines/v1'), { settings }).send(
    conversation([]),
  )
  expect(report.window).toBe(16_384)
})

test('Open WebUI tells the window once the request has loaded the model, and the first reply is not used', async () => {
  const ps = () => ({
    models: mock.state.isLoaded ? [{ name: 'tiny:latest', context_length: 8192 }] : [],
  })
  const mock = await standInOllama({
    hidden: true,
    signs: false,
    routes: { 'GET /ollama/api/ps': ps },
  })
  const { words, report } = await guarding(mock.url.replace('/v1', '/api')).send(
    conversation(reads(30)),
  )
  expect([words, report.window, mock.requests.length]).toEqual(['whole', 8192, 2])
})

describe('LiteLLM', () => {
  test('is not believed on the trained length of an Ollama model', async () => {
    const routes = deployment({ model: 'ollama_chat/tiny' }, { max_input_tokens: 131_072 })
    const { url } = await standInOllama({ hidden: true, signs: false, routes })
    const { words, report } = await guarding(url).send(conversation(reads(30)))
    expect([words, report.window]).toEqual(['whole', 8192])
  })

  test("leaves a cloud provider's model alone", async () => {
    const mock = await startMock(
      () => say('ok'),
      deployment({ model: 'anthropic/claude' }, { max_input_tokens: 4096 }),
    )
    const request = conversation(reads(30))
    await guarding(mock.url).send(request)
    expect(mock.requests).toEqual([request])
  })
})

test('every kind advises one window, which the trained length caps', () => {
  for (const { name: server, canRaise } of SERVER_KINDS) {
    const advice = (window, trained?, needed?) =>
      howToGetRoom({ model: 'tiny', server, trained }, window, needed)
    expect(advice(4096)).toMatch(canRaise ? /raise tiny --use$/ : /32768/)
    expect(advice(4096, undefined, 5000)).toBe(advice(4096))
    expect(advice(32_768, 40_960)).toContain('40960')
    expect(advice(8192, 8192)).toBe('use a model with a longer window')
  }
})
