/**
 * A real server behind a proxy that scripts only the model's replies. Each request is also rendered whole by a
 * server with room for it and tokenized, which tells what the model would see without asking the guard.
 */
import { setTimeout as sleep } from 'node:timers/promises'
import { Tokenizer } from '@huggingface/tokenizers'
import { textOf } from '../../plugin/protocol/chat.ts'
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { forwardTo, postJson, startLlamaServer, startOllama } from './servers.ts'
import { readTokenizerFile, TRAINED_WINDOW } from './tiny-model.ts'

let tokenizer: Tokenizer | undefined

export function tokenize(text: string) {
  tokenizer ??= new Tokenizer(
    readTokenizerFile('tokenizer.json'),
    readTokenizerFile('tokenizer_config.json'),
  )
  return tokenizer.encode(text, { add_special_tokens: false }).ids
}

/** Some hosts ask for a summary at the end of the whole conversation, with its tools. */
const ASKS_FOR_SUMMARY =
  /^(?:You are now acting as a compaction|You MUST summarize the conversation|Update the existing checkpoint|The previous response did not fill in the required summary)/
const ASKS_FOR_TITLE = /title|^You name conversations/

/** By the hosts' own words, not the guard's judgement of them. */
export function purposeOf({ messages, tools }) {
  if (ASKS_FOR_SUMMARY.test(textOf(messages.at(-1)))) return 'compaction'
  if (tools?.length) return 'chat'
  return ASKS_FOR_TITLE.test(textOf(messages[0]).slice(0, 100)) ? 'title' : 'compaction'
}

/** Long enough for an abort to follow the answer to a size check. */
const ABORT_MS = 50

async function ollamaPair(window: number) {
  const [server, roomy] = await Promise.all([startOllama(window), startOllama(TRAINED_WINDOW)])
  return {
    ...server,
    /** Makes a model that is named after one of Ollama's own renderers. */
    async addRenderer(renderer: string) {
      for (const { origin } of [server, roomy]) {
        const model = {
          model: `tiny-${renderer}`,
          from: 'tiny',
          renderer,
          parser: renderer,
          stream: false,
        }
        await postJson(`${origin}/api/create`, model)
      }
      return `tiny-${renderer}`
    },
    async render(request) {
      const body = { ...request, stream: false, _debug_render_only: true }
      return (await postJson(`${roomy.url}/chat/completions`, body))._debug_info.rendered_template
    },
    stop: () => Promise.all([server.stop(), roomy.stop()]),
  }
}

async function llamaServer(window: number) {
  const server = await startLlamaServer(window)
  return {
    ...server,
    render: async (request) => (await postJson(`${server.origin}/apply-template`, request)).prompt,
  }
}

export async function startBed(window: number, kind: 'Ollama' | 'llama.cpp' = 'Ollama') {
  const server = await (kind === 'Ollama' ? ollamaPair : llamaServer)(window)
  const bed = {
    ...server,
    window,
    async resize(length: number) {
      await server.restart(length)
      bed.window = length
    },

    /** `reply` answers the requests of the conversation itself. `seen` gathers every request. */
    async serve(reply) {
      const seen = []
      const probes = []
      const checks = new Set()
      const forward = forwardTo(server.origin)
      const proxy = await startScriptedServer(
        async (request, response) => {
          const purpose = purposeOf(request)
          const prompt = await server.render(request)
          // A request that the check beside it withdraws gets no reply, so the script does not move on.
          await Promise.allSettled(checks)
          if (response.destroyed) return undefined
          const entry = { request, purpose, prompt, tokens: tokenize(prompt), window: bed.window }
          seen.push(entry)
          const own = {
            title: 'A title',
            compaction: '## Objective\n- The work so far is summarised here.',
          }[purpose]
          const answer = own ? say(own) : await reply(entry)
          const [read, written] = [Math.min(entry.tokens.length, entry.window), 50]
          const usage = {
            prompt_tokens: read,
            completion_tokens: written,
            total_tokens: read + written,
          }
          return { ...answer, usage }
        },
        (incoming, body, response) => {
          probes.push(`${incoming.method} ${incoming.url}`)
          const answered = forward(incoming, body, response)
          if (incoming.url === '/api/chat') {
            const check = Promise.allSettled([answered]).then(() => sleep(ABORT_MS))
            checks.add(check)
            check.then(() => checks.delete(check))
          }
          return answered
        },
      )
      return { ...proxy, seen, probes }
    },
  }
  return bed
}

/** The tokens after the prefix shared with the request before, over all requests but those for a title. */
export function prefilled(seen) {
  const prompts = seen.filter(({ purpose }) => purpose !== 'title').map(({ tokens }) => tokens)
  return prompts.reduce((total, tokens, index) => {
    const different = tokens.findIndex((token, at) => token !== prompts[index - 1]?.[at])
    return total + (different < 0 ? 0 : tokens.length - different)
  }, 0)
}
