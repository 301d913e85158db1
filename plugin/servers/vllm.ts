/** vLLM, on any hardware, states the window in its list of models, and counts. */
import type { ChatRequest } from '../protocol/chat.ts'
import type { ServerClient } from './client.ts'
import {
  cardsOf,
  type ModelCard,
  positiveInteger,
  type Server,
  type ServerKind,
  withWindow,
} from './server.ts'

/** More than a template's words on how hard to think. */
const EFFORT_TOKENS = 128

export function lengthOf(model: string | undefined, cards: ModelCard[]): number | undefined {
  const card = cards.find(({ id }) => id === model)
  // A LoRA adapter has the window of its parent.
  return positiveInteger(
    card?.max_model_len ?? cards.find(({ id }) => id === card?.parent)?.max_model_len,
  )
}

/** Sends only the fields that shape the prompt, since SGLang would check a reply cap against the window. */
export async function tokenize(
  client: ServerClient,
  url: string,
  request: ChatRequest,
): Promise<number | undefined> {
  const { model, messages, tools, chat_template_kwargs, reasoning_effort, response_format } =
    request
  const body = { model, messages, tools, chat_template_kwargs, reasoning_effort, response_format }
  return positiveInteger((await client.ask<{ count: number }>(url, body))?.count)
}

const server: Server = {
  kind: 'vLLM',
  loaded: async (client, model) => withWindow(lengthOf(model, await cardsOf(client))),

  /** /tokenize ignores `reasoning_effort`, so with one the count is only a bound. */
  async count(client, request) {
    const count = await tokenize(client, `${client.rootUrl}/tokenize`, request)
    if (!count || !request.reasoning_effort) return count
    return async (bound) => count + EFFORT_TOKENS <= bound
  },
}

export const vllm: ServerKind = {
  name: 'vLLM',
  recognise: async (_client, cards) =>
    cards.some(({ max_model_len }) => positiveInteger(max_model_len)) ? server : undefined,
  atOverflow: 'refuses',
  fingerprint: /^vllm-/,
  errors: {
    window: [
      /maximum context length is (\d+)/,
      /context length \((\d+)\)/,
      /context length is only (\d+)/,
      /longer than the maximum model length of (\d+)/,
      /cannot be greater than max_model_len=(?:max_total_tokens=)?(\d+)/,
    ],
    promptTokens: [
      /(\d+) in the messages/,
      /(?:request has|prompt contains) (\d+) input tokens/,
      /(?:Input length \(|prompt \(length )(\d+)\)/,
    ],
  },
  howToRaise: (window) => `start vLLM with --max-model-len ${window}`,
  howToEnableTools:
    'Start vLLM with --enable-auto-tool-choice and the --tool-call-parser of this model.',
}
