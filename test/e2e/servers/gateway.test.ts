/** Real Ollama behind real LiteLLM and behind a proxy that passes on chat completions alone, with no settings. */
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { guarding } from '../../servers/guarded.ts'
import { conversation, lines, reads, TASK } from '../../servers/requests.ts'
import { purposeOf } from '../../support/bed.ts'
import { HOSTS } from '../../support/hosts.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { forwardTo, postJson, startLiteLlm, startOllama } from '../../support/servers.ts'

const WINDOW = 8192

let ollama: Awaited<ReturnType<typeof startOllama>>
let liteLlm: Awaited<ReturnType<typeof startLiteLlm>>
let proxy: Awaited<ReturnType<typeof startScriptedServer>>

/** Every request for a reply that reached Ollama, and whether the task was in the prompt that Ollama made of it. */
const seen: { request; keptTask: boolean }[] = []

/** Passes a request to Ollama, and changes only the model's word, to say whether it saw the task. */
async function witness(path: string, request, response) {
  const isProbe = (request.max_tokens ?? request.options?.num_predict) === 1
  let word = 'ok'
  if (!isProbe) {
    const render = {
      ...request,
      stream: false,
      stream_options: undefined,
      _debug_render_only: true,
    }
    const keptTask = (
      await postJson(ollama.origin + path, render)
    )._debug_info.rendered_template.includes(TASK)
    seen.push({ request, keptTask })
    word = keptTask ? 'whole' : 'lost'
  }
  const answer = await fetch(ollama.origin + path, {
    method: 'POST',
    body: JSON.stringify(request),
  })
  response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type') })
  response.end((await answer.text()).replace('"content":"ok"', `"content":"${word}"`))
}

beforeAll(async () => {
  ollama = await startOllama(WINDOW)
  // Only LiteLLM is given the path under which the proxy passes on Ollama's own API.
  proxy = await startScriptedServer(
    (request, response) => witness('/v1/chat/completions', request, response),
    ({ method, url }, body, response) => {
      if (!url.startsWith('/native/')) return response.writeHead(404).end()
      const path = url.replace('/native', '')
      return path === '/api/chat'
        ? witness(path, JSON.parse(body), response)
        : forwardTo(ollama.origin)({ method, url: path }, body, response)
    },
  )
  const native = { model: 'ollama_chat/tiny', api_base: proxy.url.replace('/v1', '/native') }
  liteLlm = await startLiteLlm({
    native,
    configured: { ...native, num_ctx: 6000 },
    compatible: { model: 'openai/tiny', api_base: proxy.url, api_key: 'none' },
  })
})
afterAll(() => Promise.all([ollama?.stop(), liteLlm?.stop(), proxy?.close()]))

describe.each([
  ['a bare proxy', () => proxy.url, 'tiny', WINDOW],
  ["LiteLLM on Ollama's own API", () => liteLlm.url, 'native', WINDOW],
  ['LiteLLM on /v1', () => liteLlm.url, 'compatible', WINDOW],
  ['LiteLLM with num_ctx', () => liteLlm.url, 'configured', 6000],
])('behind %s', (_gateway, url, model, window) => {
  test('no reply that reaches the host comes from a request that lost the task', async () => {
    const { send, guard } = guarding(url(), { key: liteLlm.key })
    seen.length = 0
    for (let steps = 5; steps < 15; steps++)
      expect((await send(conversation(reads(steps), { model }))).words).toBe('whole')
    expect(guard.latest.report.window).toBe(window)
    expect(seen.filter(({ keptTask }) => !keptTask)).toHaveLength(model === 'configured' ? 0 : 1)
  })
})

test('a request that is over by less than the task is caught', async () => {
  const usageOf = async (request) =>
    (await postJson(`${ollama.url}/chat/completions`, { ...request, stream: false })).usage
      .prompt_tokens
  const earlier = conversation(reads(9))
  const room = WINDOW - (await usageOf(conversation([...reads(9), 'a'])))
  const { send } = guarding(proxy.url)
  await send(earlier)
  seen.length = 0
  expect((await send(conversation([...reads(9), `a${' a'.repeat(room + 5)}`]))).words).toBe('whole')
  expect(seen.map(({ keptTask }) => keptTask)).toEqual([false, true])
})

const rows = (count: number, row: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => row(n)).join('\n')

const TEXTS = {
  table: rows(60, (n) =>
    n % 20
      ? ` ${String(n).padEnd(40)} | ${'name'.padEnd(150)} | t`
      : `${'-'.repeat(42)}+${'-'.repeat(152)}+---`,
  ),
  Chinese: rows(
    40,
    () => '我们需要在这个项目中实现一个新的功能，以便用户可以更方便地管理他们的数据。',
  ),
  Japanese: rows(
    40,
    () =>
      'このプロジェクトでは、ユーザーがデータをかんたんに管理できるようにしてください。ありがとうございます。',
  ),
  Russian: rows(
    40,
    () => 'Пользователи должны иметь возможность управлять своими данными в этом приложении.',
  ),
  base64: rows(14, (n) => createHash('sha512').update(String(n)).digest('base64')),
  'minified code': rows(
    25,
    (n) =>
      `function a${n}(e,t){return e&&e.__esModule?e:{default:Object.prototype.hasOwnProperty.call(e,t)}}`,
  ),
}

test.each(Object.entries(TEXTS))('%s never shrinks a window', async (_name, text) => {
  for (const settings of [{}, { window: WINDOW }]) {
    const { send, said } = guarding(proxy.url, { settings })
    for (const count of [2, 4]) {
      const { words, report } = await send(conversation([lines(5), ...Array(count).fill(text)]))
      expect([words, report?.window]).toEqual(['whole', settings.window])
    }
    expect(said.join()).not.toContain('truncated')
  }
})

test.each(HOSTS)('$name finishes a task that outgrows a hidden window', async (host) => {
  const box = createSandbox()
  for (let nth = 0; nth < 4; nth++) box.write(`${nth}.txt`, lines(170, nth))
  let step = 0
  // The model's replies are scripted, and the usage and signature are real Ollama's.
  const model = await startScriptedServer(async (request, response) => {
    if (request.max_tokens === 1 || purposeOf(request) !== 'chat')
      return witness('/v1/chat/completions', request, response)
    const plain = { ...request, stream: false, stream_options: undefined }
    const { usage } = await postJson(`${ollama.url}/chat/completions`, plain)
    const { _debug_info } = await postJson(`${ollama.url}/chat/completions`, {
      ...plain,
      _debug_render_only: true,
    })
    if (!_debug_info.rendered_template.includes(TASK))
      return {
        ...callTool('write', { ...host.pathArgument(box, 'lost.txt'), content: 'x' }),
        usage,
      }
    return {
      ...(step < 4
        ? callTool('read', host.pathArgument(box, `${step++}.txt`))
        : say('All four read.')),
      usage,
    }
  })
  const { stdout, stderr } = await host
    .configure(box, { url: model.url })(TASK)
    .finally(model.close)
  expect(stdout).toContain('All four read.')
  expect(stdout + stderr).toMatch(/truncated a request.*8,192/)
  expect(existsSync(join(box.work, 'lost.txt'))).toBe(false)
})
