/** Names, the choice of server, and what a real Ollama on a CPU cannot show. */
import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { derivedName } from '../../../scripts/diagnosis/raise/derive.ts'
import { findOllama, urlFromOllamaHost } from '../../../scripts/diagnosis/raise/find-ollama.ts'
import { mockVllm, startMock } from '../../servers/mocks.ts'
import { desk, provider } from './desk.ts'

function mockOllama(overrides) {
  return startMock(() => undefined, {
    'GET /api/ps': () => ({ models: [] }),
    'GET /api/tags': () => ({
      models: [{ name: 'big:latest' }, { name: 'far:latest', remote_host: 'https://ollama.com' }],
    }),
    'POST /api/show': ({ model }) =>
      model === 'big' ? { modelfile: 'FROM blob\n' } : [404, { error: 'not found' }],
    'POST /api/create': () => ({ status: 'success' }),
    'POST /api/generate': () => ({ done: true }),
    'DELETE /api/delete': () => ({}),
    ...overrides,
  })
}

const changes = ({ asked }) =>
  asked
    .filter(({ path }) => /create|delete/.test(path))
    .map(({ path, body }) => `${path} ${body.model}`)

test.each([
  ['qwen3', 'qwen3:ctx32768'],
  ['qwen3:latest', 'qwen3:ctx32768'],
  ['qwen3:8b', 'qwen3:8b-ctx32768'],
  ['qwen3:8b-ctx8192', 'qwen3:8b-ctx32768'],
  ['qwen3:ctx8192', 'qwen3:ctx32768'],
  ['hf.co/org/Model-GGUF:Q4_K_M', 'hf.co/org/Model-GGUF:Q4_K_M-ctx32768'],
  ['registry:5000/org/model', 'registry:5000/org/model:ctx32768'],
])('%s becomes %s', (model, name) => {
  expect(derivedName(model, 32_768)).toBe(name)
})

test.each([
  [undefined, 'http://127.0.0.1:11434'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  [':8080', 'http://127.0.0.1:8080'],
  ['"gpu:1234/ollama"', 'http://gpu:1234/ollama'],
  ['::', 'http://[::1]:11434'],
  ['https://gpu', 'https://gpu'],
])('OLLAMA_HOST=%s means %s', (value, url) => {
  expect(urlFromOllamaHost(value)).toBe(url)
})

test("the hosts' server for the model comes before OLLAMA_HOST, unless they disagree", () => {
  desk()
  vi.stubEnv('OLLAMA_HOST', 'other')
  const at = (url, fields = {}) => ({ url, models: [{ id: 'qwen3' }], ...fields })
  expect(
    findOllama('qwen3:latest', [at('http://localhost:8080/v1'), at('http://127.0.0.1:8080/v1/')]),
  ).toBe('http://localhost:8080/v1')
  expect(findOllama('gemma', [at('http://gpu/v1')])).toBe('http://other:11434')
  expect(findOllama('qwen3', [at('http://gpu/v1', { fromProject: true })])).toBe(
    'http://other:11434',
  )
  expect(() => findOllama('qwen3', [at('http://a/v1'), at('http://b/v1')])).toThrow(
    /several servers/,
  )
})

test('a smaller window than asked for, and a model split between GPU and CPU, are reported', async () => {
  const running = { name: 'big:ctx65536', context_length: 16_384, size: 20e9, size_vram: 15.5e9 }
  const { url } = await mockOllama({ 'GET /api/ps': () => ({ models: [running] }) })
  const { output } = await desk().run('raise', 'big', '--window', '65536', '--url', url)
  expect(output).toContain('16,384 tokens, which is less than the 65,536 asked for')
  expect(output).toMatch(/20\.0 GB, of which 15\.5 GB on the GPU and 4\.5 GB on the CPU.*slow/s)
  expect(output).not.toMatch(/contextWindow|"limit"/)
})

test('a new model that does not load is removed again', async () => {
  const mock = await mockOllama({
    'POST /api/generate': () => [500, { error: 'model requires more system memory' }],
  })
  const { error } = await desk().run('raise', 'big', '--window', '65536', '--url', mock.url)
  expect(error).toMatch(/removed again: "model requires more system memory".*smaller --window/)
  expect(changes(mock)).toEqual([
    'POST /api/create big:ctx65536',
    'DELETE /api/delete big:ctx65536',
  ])
})

test.each([
  ['far', {}, /cloud model/],
  ['missing', {}, /has no model named missing.*ollama pull missing/],
  [
    'big',
    { 'POST /api/show': ({ model }) => (model === 'big' ? {} : [500, { error: 'disk' }]) },
    /cannot look up big:ctx8192/,
  ],
  ['big', { 'POST /api/show': () => ({}) }, /already has a different model/],
])('nothing is made of %s when in doubt: %#', async (model, routes, cause) => {
  const mock = await mockOllama(routes)
  expect((await desk().run('raise', model, '--window', '8192', '--url', mock.url)).error).toMatch(
    cause,
  )
  expect(changes(mock)).toEqual([])
})

test('another kind of server is refused', async () => {
  const { url } = await mockVllm()
  expect((await desk().run('raise', 'qwen', '--window', '8192', '--url', url)).error).toMatch(
    /does not answer as Ollama/,
  )
})

test.each(['0', '32k', '-5', '1e9', '32,76'])('the window %s is refused', async (window) => {
  const { url, asked } = await mockOllama({})
  expect((await desk().run('raise', 'big', '--window', window, '--url', url)).error).toMatch(
    /number of tokens/,
  )
  expect(asked).toEqual([])
})

/** An Ollama whose model takes `bytesAt(window)`, on a GPU and a main memory of the given sizes. */
async function ollamaWith({ gpu, memory = 1000, trained = 262_144 }) {
  const made = new Map()
  let running = []
  const recipe = (window) => `FROM blob\n${window ? `PARAMETER num_ctx ${window}\n` : ''}`
  const mock = await mockOllama({
    'GET /api/ps': () => ({ models: running }),
    'POST /api/show': ({ model }) =>
      model === 'big' || made.has(model)
        ? {
            modelfile: recipe(made.get(model)),
            model_info: { 'general.architecture': 'q', 'q.context_length': trained },
          }
        : [404, {}],
    'POST /api/create': ({ model, parameters }) => made.set(model, parameters.num_ctx) && {},
    'DELETE /api/delete': ({ model }) => made.delete(model) && {},
    'POST /api/generate': ({ model, keep_alive }) => {
      const size = 5 + made.get(model) / 8192
      if (size > gpu + memory) return [500, { error: 'model requires more system memory' }]
      const instance = {
        name: model,
        context_length: made.get(model),
        size: size * 1e9,
        size_vram: Math.min(size, gpu) * 1e9,
      }
      running = keep_alive === 0 ? [] : [instance]
      return { done: true }
    },
  })
  return { ...mock, made }
}

describe('with no --window', () => {
  test.each([
    ['a large GPU', { gpu: 80 }, 131_072, /as large as is useful/],
    ['a large GPU and a short model', { gpu: 80, trained: 40_960 }, 40_960, /trained on/],
    ['a middling GPU', { gpu: 16 }, 65_536, /largest that stays on the GPU/],
    ['a small GPU', { gpu: 8 }, 16_384, /largest that stays on the GPU/],
    ['a GPU that the model outgrows', { gpu: 4 }, 32_768, /not run wholly on a GPU/],
    ['a CPU', { gpu: 0 }, 32_768, /not run wholly on a GPU/],
    ['a CPU with little memory', { gpu: 0, memory: 8 }, 16_384, /not run wholly on a GPU/],
  ])(
    '%s gets its window, and no trial is left behind',
    async (_machine, machine, window, reason) => {
      const { url, made } = await ollamaWith(machine)
      const { output } = await desk().run('raise', 'big', '--url', url)
      expect(output.replace(/\s+/g, ' ')).toMatch(reason)
      expect([...made]).toEqual([[`big:ctx${window}`, window]])
    },
  )

  test('a trial that is chosen is not made and loaded again, unless it needs another name', async () => {
    const mock = await ollamaWith({ gpu: 0 })
    const { run } = desk()
    await run('raise', 'big', '--url', mock.url, '--name', 'mine')
    expect([...mock.made.keys()]).toEqual(['mine'])
    mock.asked.length = 0
    expect((await run('raise', 'big', '--url', mock.url)).output).toMatch(/^Made big:ctx32768/)
    expect(changes(mock)).toEqual(['POST /api/create big:ctx32768'])
  })

  test("a model that loads with no window fails in Ollama's words, and leaves nothing", async () => {
    const { url, made } = await ollamaWith({ gpu: 0, memory: 2 })
    expect((await desk().run('raise', 'big', '--url', url)).error).toMatch(/more system memory/)
    expect(made.size).toBe(0)
  })

  test('a variant from an earlier run is kept, though it is not chosen', async () => {
    const { url, made } = await ollamaWith({ gpu: 16 })
    made.set('big:ctx32768', 32_768)
    await desk().run('raise', 'big', '--url', url)
    expect([...made.keys()]).toEqual(['big:ctx32768', 'big:ctx65536'])
  })
})

describe('--use', () => {
  test('selects the model, keeping comments, and each use can be undone', async () => {
    const { url } = await ollamaWith({ gpu: 80 })
    const { run, write, home } = desk()
    const config = {
      model: 'local/big',
      provider: { local: provider(url, { big: {} }, { apiKey: 'sesame' }) },
    }
    const before = `// Mine.\n${JSON.stringify(config, null, 4)}\n`
    write('.config/opencode/opencode.jsonc', before)
    const now = () => readFileSync(join(home, '.config/opencode/opencode.jsonc'), 'utf8')

    const { output } = await run('raise', 'big', '--window', '32768', '--use')
    expect(output).toMatch(/OpenCode now starts with big:ctx32768.*raise --undo/s)
    const once = now()
    expect(once).toMatch(/^\/\/ Mine\..*"local\/big:ctx32768"/s)
    const record = join(home, '.local/state/toolcall-guard/raise.json')
    if (process.platform !== 'win32') expect(statSync(record).mode & 0o077).toBe(0)

    await run('raise', 'big', '--window', '65536', '--use')
    for (const expected of [once, before]) {
      await run('raise', '--undo')
      expect(now()).toBe(expected)
    }
    expect(existsSync(record)).toBe(false)
    expect((await run('raise', '--undo')).output).toContain('nothing to undo')
  })

  test('changes no host that uses another server, and shows what to merge', async () => {
    const { url } = await ollamaWith({ gpu: 80 })
    const { run, openCode, home } = desk()
    openCode({ provider: { local: provider('http://127.0.0.1:1/v1', { big: {} }) } })
    const { output } = await run('raise', 'big', '--window', '32768', '--use', '--url', url)
    expect(output).toMatch(/none was changed.*merge this/s)
    expect(readFileSync(join(home, '.config/opencode/opencode.json'), 'utf8')).not.toContain('ctx')
  })
})

test('a model must be named', async () => {
  expect((await desk().run('raise')).error).toMatch(/No model is named/)
})
