/** Kinds of Ollama that the end-to-end tests cannot run. The mock follows the source of 0.33. */
import { expect, onTestFinished, test } from 'vitest'
import { ServerClient } from '../../plugin/servers/client.ts'
import { recogniseOllama } from '../../plugin/servers/ollama.ts'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'

const REQUEST = { model: 'tiny', messages: [{ role: 'user', content: 'word '.repeat(3000) }] }

/** `dropsPast` is the size past which it drops the first message. A token is a word. */
async function ollama({ entry = {}, trained = 131_072, dropsPast = 8192, renders = true }) {
  const posts = []
  const render = ({ messages }) => {
    const whole = messages.map(({ content }) => content).join(' ')
    return whole.split(' ').length > dropsPast ? messages.at(-1).content : whole
  }
  const mock = await startScriptedServer(
    () => say(''),
    ({ url, method }, body, response) => {
      if (method === 'POST') posts.push(url)
      const answer = {
        models: [{ name: 'tiny:latest', context_length: 8192, ...entry }],
        model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': trained },
        ...(url === '/api/chat' &&
          renders && { _debug_info: { rendered_template: render(JSON.parse(body)) } }),
      }
      response.end(JSON.stringify(answer))
    },
  )
  onTestFinished(mock.close)
  const client = new ServerClient({ baseUrl: mock.url, loadTimeoutMs: 30_000 })
  const server = await recogniseOllama(client)
  const loaded = await server.loaded(client, 'tiny')
  const within = async (bound) => (await server.count(client, REQUEST))?.(bound)
  return { loaded, posts, within }
}

test.each([
  ['its window', {}],
  ['a window that was lowered to the trained length', { trained: 8192, dropsPast: 32_768 }],
])('a prompt is checked against a bound within %s', async (_window, kind) => {
  const { within } = await ollama(kind)
  expect([await within(2900), await within(3100)]).toEqual([false, true])
})

test.each([
  [
    'an MLX model',
    { entry: { details: { format: 'safetensors' } }, dropsPast: Number.POSITIVE_INFINITY },
  ],
  ['an odd setting above the trained length', { trained: 8192, dropsPast: 20_000 }],
  ['a release that cannot render without running', { renders: false }],
])('no bound is confirmed for %s, and it is not asked again', async (_kind, kind) => {
  const { within, loaded, posts } = await ollama(kind)
  expect([loaded.window, await within(2900)]).toEqual([8192, undefined])
  const asked = posts.length
  expect([await within(3100), posts.length]).toEqual([undefined, asked])
})

test('a cloud model is never loaded', async () => {
  const { loaded, posts } = await ollama({ entry: { remote_host: 'https://cloud.invalid' } })
  expect([loaded, posts]).toEqual([undefined, []])
})
