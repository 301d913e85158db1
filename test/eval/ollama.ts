/** The model under test, as temporary copies with set windows. A copy shares the weights, so it takes no disk space. */
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import http, { type IncomingMessage } from 'node:http'
import https from 'node:https'
import { text } from 'node:stream/consumers'
import { describeError, GuardError, printable } from '../../plugin/errors.ts'
import type { ChatRequest, Message } from '../../plugin/protocol/chat.ts'
import { parseObject } from '../../plugin/protocol/json.ts'
import { ServerClient } from '../../plugin/servers/client.ts'
import {
  isCloudModel,
  isOllama,
  isSameModel,
  listOllamaModels,
  loadOllamaModel,
  showOllamaModel,
} from '../../plugin/servers/ollama-api.ts'
import { OllamaCounter } from '../../plugin/servers/ollama-count.ts'
import { waitFor } from '../support/sandbox.ts'
import { postJson } from '../support/servers.ts'

const TIMEOUT_MS = 30 * 60_000

export interface Completion {
  reply?: Message
  finish?: string
  promptTokens?: number
  error?: string
}

export type Ollama = Awaited<ReturnType<typeof connect>>
export type TestModel = Awaited<ReturnType<Ollama['withWindow']>>

/** Not `fetch`, which gives up after five minutes: on a CPU, reading a long prompt can take longer. */
async function post(
  origin: string,
  request: ChatRequest,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const url = new URL(`${origin}/v1/chat/completions`)
  const sent = (url.protocol === 'https:' ? https : http)
    .request(url, { method: 'POST', signal, timeout: TIMEOUT_MS, agent: false })
    .on('timeout', () => sent.destroy(new Error('no answer in time')))
    .end(JSON.stringify(request))
  return (await once(sent, 'response'))[0]
}

async function readCompletion(response: IncomingMessage): Promise<Completion> {
  const body = await text(response)
  const answer = parseObject<{
    choices: { message: Message; finish_reason: string }[]
    usage: { prompt_tokens: number }
  }>(body)
  const choice = answer?.choices?.[0]
  if (!choice) return { error: `${response.statusCode} ${body}` }
  return {
    reply: choice.message,
    finish: choice.finish_reason,
    promptTokens: answer.usage?.prompt_tokens,
  }
}

export async function connect(
  url: string,
  model: string,
  { threads, interrupt }: { threads?: number; interrupt: AbortSignal },
) {
  const client = new ServerClient({ baseUrl: url, loadTimeoutMs: TIMEOUT_MS })
  const origin = client.rootUrl
  const advice = 'Give the address of a running Ollama, such as http://127.0.0.1:11434.'
  const isRunning = await isOllama(client).catch((error) => {
    throw new GuardError(`Cannot reach ${printable(url)}: ${describeError(error)}.`, advice)
  })
  if (!isRunning) throw new GuardError(`${printable(url)} does not answer as Ollama does.`, advice)

  const refuse = (cause: string): GuardError =>
    new GuardError(
      `${printable(model)} ${cause}.`,
      'Choose a local model that can call tools from `ollama list`.',
    )
  const entry = (await listOllamaModels(client, 'tags')).find(({ name }) =>
    isSameModel(name, model),
  )
  if (!entry) throw refuse('is not on this server')
  if (isCloudModel(model, entry)) throw refuse('is a cloud model, whose window cannot be set')
  const shown = await showOllamaModel(client, model)
  if (!shown?.capabilities?.includes('tools')) throw refuse('has a template without tools')

  const copies: string[] = []
  const unload = (name: string): Promise<unknown> =>
    postJson(`${origin}/api/generate`, { model: name, keep_alive: 0 })

  const copyWith = async (window: number) => {
    // The user's name stays in front, because OpenCode picks its prompt by it. The random end is no one else's.
    const alias = `${entry.name}-eval`
    const name = `${alias}-${randomBytes(6).toString('hex')}`
    copies.push(name)
    const create = (num_ctx: number): Promise<unknown> =>
      postJson(`${origin}/api/create`, {
        model: name,
        from: model,
        parameters: { num_ctx, num_thread: threads },
        stream: false,
      })
    const load = async () => {
      // Unlike the plugin's own way to load a model, this shows Ollama's error.
      await postJson(`${origin}/api/generate`, { model: name, stream: false })
      const loaded = (await loadOllamaModel(client, name, entry))?.context_length
      if (!loaded)
        throw new GuardError(`Ollama reports no window for ${printable(model)}.`, 'Update Ollama.')
      return loaded
    }
    /** Every arm gets the same sampling and cap. A request's own lower cap still holds. */
    const send = (request: ChatRequest, cap: number, signal = interrupt) => {
      const max_tokens = Math.min(cap, request.max_tokens ?? cap)
      return post(origin, { ...request, model: name, temperature: 0, seed: 0, max_tokens }, signal)
    }
    const ask = async (request: ChatRequest, cap: number): Promise<Completion> =>
      readCompletion(await send({ ...request, stream: false, stream_options: undefined }, cap))
    await create(window)
    const loadedWindow = await load()
    // Ollama lowers a window to the model's trained length, but still drops messages by the one that was asked for.
    if (loadedWindow < window) await create(loadedWindow)

    return {
      origin,
      name,
      /** The name that hosts know. They put it in the prompt, which must be the same in every run. */
      alias,
      window: loadedWindow,
      load,
      send,
      ask,
      /** Whether the model gets all of the prompt. Ollama's own count is taken after it has cut. */
      async takesWhole(request: ChatRequest): Promise<boolean | undefined> {
        const counter = new OllamaCounter(name, loadedWindow, true)
        const count = counter.count(client, { ...request, model: name })
        return typeof count === 'function' ? count(loadedWindow) : undefined
      },
      /** With the model loaded and its cache empty. Ollama holds a call back until it ends, so ask for one token. */
      async secondsToFirstToken(request: ChatRequest): Promise<number | undefined> {
        await unload(name)
        await waitFor('Ollama to unload the model', async () => {
          const running = await listOllamaModels(client, 'ps')
          return !running.some((other) =>
            [model, ...copies].some((own) => isSameModel(other.name, own)),
          )
        })
        await load()
        const started = performance.now()
        const { error } = await ask(request, 1)
        return error ? undefined : (performance.now() - started) / 1000
      },
    }
  }

  const byWindow = new Map<number, ReturnType<typeof copyWith>>()
  function withWindow(window: number): ReturnType<typeof copyWith> {
    const copy = byWindow.get(window) ?? copyWith(window)
    byWindow.set(window, copy)
    return copy
  }

  async function removeCopies(): Promise<void> {
    for (const name of copies.splice(0)) {
      try {
        await unload(name)
        const response = await fetch(`${origin}/api/delete`, {
          method: 'DELETE',
          body: JSON.stringify({ model: name }),
        })
        if (!response.ok) throw new Error(`status ${response.status}`)
      } catch (error) {
        console.error(
          printable(`Could not remove a copy (${describeError(error)}). Run: ollama rm ${name}`),
        )
      }
    }
  }

  return { digest: entry.digest, withWindow, removeCopies }
}
