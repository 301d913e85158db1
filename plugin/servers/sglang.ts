/** SGLang lists its context length as vLLM does, but its KV cache can hold less. */
import type { ChatRequest } from '../protocol/chat.ts'
import type { ServerClient } from './client.ts'
import {
  cardsOf,
  type LoadedModel,
  positiveInteger,
  type Server,
  type ServerKind,
  withWindow,
} from './server.ts'
import { lengthOf, tokenize } from './vllm.ts'

/** The longest prompt is at least this far below the context length. */
const MARGIN = 6

class Sglang implements Server {
  readonly kind = 'SGLang'
  private known: { length: number; window: number } | undefined

  /** The size of the cache comes from the scheduler, so it is asked once. */
  async loaded(client: ServerClient, model: string): Promise<LoadedModel | undefined> {
    const cards = await cardsOf(client)
    if (cards[0]?.owned_by !== 'sglang') return undefined
    // It serves its one model under any name.
    const length = lengthOf(model, cards) ?? lengthOf(cards[0].id, cards)
    if (!length) return undefined
    if (this.known?.length !== length) {
      const ask = (path: string) =>
        client.ask<{ max_req_input_len: number }>(`${client.rootUrl}/${path}`)
      const info = (await ask('server_info')) ?? (await ask('get_server_info'))
      const window = Math.min(length - MARGIN, positiveInteger(info?.max_req_input_len) ?? length)
      this.known = { length, window }
    }
    return withWindow(this.known.window)
  }

  /** 0.5.5 takes no messages here and answers 400, which leaves the estimate. */
  count(client: ServerClient, request: ChatRequest): Promise<number | undefined> {
    return tokenize(client, `${client.baseUrl}/tokenize`, request)
  }
}

export const sglang: ServerKind = {
  name: 'SGLang',
  recognise: async (_client, cards) => (cards[0]?.owned_by === 'sglang' ? new Sglang() : undefined),
  errors: {
    window: [
      /maximum context length (?:is|of) (\d+)/,
      /context length \((\d+) tokens\)/,
      /maximum allowed length \((\d+) tokens\)/,
      // OpenAI says the same of a mere output limit, but with a space after the full stop.
      /\d\.This model supports at most (\d+) completion tokens/,
    ],
    promptTokens: [/(\d+) tokens from the input messages/, /[Ii]nput (?:length )?\((\d+) tokens\)/],
  },
  howToRaise: (window) => `start SGLang with --context-length ${window}`,
  howToEnableTools: 'Start SGLang with the --tool-call-parser of this model.',
}
