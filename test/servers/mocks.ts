/**
 * Loopback stand-ins for the servers that cannot run here, written from vLLM 0.36, SGLang 0.5.5 and 1.0.1, and
 * LM Studio's REST docs and bug reports. Each keeps its original's paths, shapes, limits and error texts.
 */
import { onTestFinished } from 'vitest'
import { ServerClient } from '../../plugin/servers/client.ts'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'

/** The mocks' tokenizer. It is denser than the guard's estimate, so only a real count gets a fit right. */
export const countOf = ({ messages, tools = [] }) =>
  Math.ceil(JSON.stringify([messages, tools]).length / 3)

const capOf = (request) => request.max_completion_tokens ?? request.max_tokens ?? 0

export function json(response, status: number, body: unknown) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

function inStream(response, text: string) {
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text)
}

/** `routes` maps "METHOD /path" to a function from the body to the answer, or to `[status, answer]`. */
export async function startMock(chat, routes, unknown = (_path) => [404, { detail: 'Not Found' }]) {
  const asked = []
  const server = await startScriptedServer(chat, ({ method, url, headers }, text, response) => {
    const [path, body] = [`${method} ${url}`, text ? JSON.parse(text) : undefined]
    asked.push({ path, body, headers })
    const answer = routes[path]?.(body, headers) ?? unknown(path)
    json(response, ...(Array.isArray(answer) ? answer : [200, answer]))
  })
  onTestFinished(server.close)
  return {
    ...server,
    asked,
    client: new ServerClient({ baseUrl: server.url, loadTimeoutMs: 30_000 }),
  }
}

export function mockVllm({ window = 8192, parsesTools = true, reply = () => say('ok') } = {}) {
  const error = (code, message) => ({
    error: { message, type: 'BadRequestError', param: null, code },
  })
  const card = { object: 'model', owned_by: 'vllm' }
  const data = [
    { ...card, id: 'qwen', root: 'Qwen/Qwen3-8B', parent: null, max_model_len: window },
    { ...card, id: 'sql-lora', root: '/loras/sql', parent: 'qwen', max_model_len: null },
  ]
  const chat = (request, response) => {
    const refuse = (code, message) => json(response, code, error(code, message))
    if (!data.some(({ id }) => id === request.model))
      return refuse(404, `The model \`${request.model}\` does not exist.`)
    if (request.tools && !parsesTools) {
      return refuse(
        400,
        '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
      )
    }
    if (capOf(request) > window) {
      return refuse(
        400,
        `max_tokens=${capOf(request)} cannot be greater than max_model_len=${window}. Please request fewer output tokens.`,
      )
    }
    if (countOf(request) <= window) return reply(request)
    return refuse(
      400,
      `This model's maximum context length is ${window} tokens. However, your prompt contains at least ${window + 1} input tokens, which exceeds this limit even without any output tokens.`,
    )
  }
  return startMock(chat, {
    'GET /v1/models': () => ({ object: 'list', data }),
    'POST /tokenize': (body) => ({ count: countOf(body), max_model_len: window, tokens: [] }),
  })
}

/** `pool` is the size of the KV cache. */
export function mockSglang({ old = false, window = 8192, pool = 100_000 } = {}) {
  const longestPrompt = Math.min(window, pool) - 6
  const error = (message) => ({
    object: 'error',
    message,
    type: 'BadRequestError',
    param: null,
    code: 400,
  })
  const fault = (prompt, cap) => {
    const total = `You requested a total of ${prompt + cap} tokens: ${prompt} tokens from the input messages and ${cap} tokens for the completion.`
    const start = "Requested token count exceeds the model's maximum context length"
    if (old && prompt >= window)
      return `The input (${prompt} tokens) is longer than the model's context length (${window} tokens).`
    if (old && prompt + cap >= window) return `${start} of ${window} tokens. ${total}`
    if (prompt > longestPrompt)
      return `Input length (${prompt} tokens) exceeds the maximum allowed length (${longestPrompt} tokens).`
    const most = Math.min(window, pool)
    return (
      !old &&
      prompt + cap > most &&
      `${start}. This model's maximum context length is ${most} tokens on this server. ${total}`
    )
  }
  const chat = (request, response) => {
    const message = fault(countOf(request), capOf(request))
    if (!message) return say('ok')
    if (!old) return json(response, 400, error(message))
    return inStream(
      response,
      `data: ${JSON.stringify({ error: error(message) })}\n\ndata: [DONE]\n\n`,
    )
  }
  const card = {
    id: 'qwen',
    object: 'model',
    owned_by: 'sglang',
    root: 'qwen',
    parent: null,
    max_model_len: window,
  }
  return startMock(chat, {
    'GET /v1/models': () => ({ object: 'list', data: [card] }),
    'GET /api/tags': () => ({ models: [{ name: 'qwen' }] }),
    [old ? 'GET /get_server_info' : 'GET /server_info']: () => ({
      max_req_input_len: longestPrompt,
    }),
    'POST /v1/tokenize': (body) =>
      old || capOf(body) > window
        ? [400, error('Invalid request')]
        : { tokens: [], count: countOf(body), max_model_len: 131_072 },
  })
}

/** `old` is 0.3, which has no /api/v1. A model that is not loaded loads at its first request. */
export function mockLmStudio({
  old = false,
  window = 4096,
  loaded = true,
  reply = () => say('ok'),
} = {}) {
  let isLoaded = loaded
  const key = 'qwen/qwen3-8b'
  const chat = (request, response) => {
    isLoaded = true
    if (countOf(request) < window) return reply(request)
    const message = `The number of tokens to keep from the initial prompt is greater than the context length (n_keep: ${countOf(request)}>= n_ctx: ${window}).`
    return inStream(
      response,
      `event: error\ndata: ${JSON.stringify({ error: { message }, message })}\n\n`,
    )
  }
  const instance = (id, context_length) => ({ id, config: { context_length, parallel: 4 } })
  const current = () => ({
    models: [
      {
        type: 'llm',
        key,
        variants: [`${key}@q4_k_m`],
        max_context_length: 32_768,
        capabilities: { vision: false, trained_for_tool_use: true },
        loaded_instances: isLoaded ? [instance(key, window), instance('roomy', 16_384)] : [],
      },
    ],
  })
  const state = () =>
    isLoaded ? { state: 'loaded', loaded_context_length: window } : { state: 'not-loaded' }
  const routes = {
    'GET /v1/models': () => ({
      object: 'list',
      data: [{ id: key, object: 'model', owned_by: 'organization_owner' }],
    }),
    'GET /api/v0/models': () => ({
      object: 'list',
      data: [{ id: key, max_context_length: 32_768, ...state() }],
    }),
    ...(!old && { 'GET /api/v1/models': current }),
  }
  return startMock(chat, routes, (path) => [
    200,
    { error: `Unexpected endpoint or method. (${path}). Returning 200 anyway` },
  ])
}
