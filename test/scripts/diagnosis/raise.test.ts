/** Names, the choice of server, and what a real Ollama on a CPU cannot show. */
import { expect, test, vi } from 'vitest'
import { derivedName } from '../../../scripts/diagnosis/raise/derive.ts'
import { findOllama, urlFromOllamaHost } from '../../../scripts/diagnosis/raise/find-ollama.ts'
import { mockVllm, startMock } from '../../servers/mocks.ts'
import { desk } from './desk.ts'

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
