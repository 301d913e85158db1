/** vLLM (on any hardware, Ascend included) and SGLang both state the window in their list of models. */
import type { ChatRequest } from '../protocol/chat.ts'
import type { ServerClient } from './client.ts'
import {
  type LoadedModel,
  listed,
  positiveInteger,
  type Recogniser,
  type Server,
  withWindow,
} from './server.ts'

interface ModelCard {
  id?: string
  parent?: string | null
  owned_by?: string
  max_model_len?: number | null
}

/** SGLang's longest prompt is at least this far below its context length. */
const SGLANG_MARGIN = 6

const cardsOf = async (client: ServerClient): Promise<ModelCard[]> =>
  listed((await client.ask<{ data: ModelCard[] }>(`${client.baseUrl}/models`))?.data)

function lengthOf(model: string, cards: ModelCard[]): number | undefined {
  const card = cards.find(({ id }) => id === model)
  // A LoRA adapter has the window of its parent.
  return positiveInteger(
    card?.max_model_len ?? cards.find(({ id }) => id === card?.parent)?.max_model_len,
  )
}

/** Sends only the fields that shape the prompt, since SGLang would check a reply cap against the window. */
async function tokenize(
  client: ServerClient,
  url: string,
  request: ChatRequest,
): Promise<number | undefined> {
  const { model, messages, tools, chat_template_kwargs, reasoning_effort, response_format } =
    request
  const body = { model, messages, tools, chat_template_kwargs, reasoning_effort, response_format }
  return positiveInteger((await client.ask<{ count: number }>(url, body))?.count)
}

const vllm: Server = {
  kind: 'vLLM',
  loaded: async (client, model) => withWindow(lengthOf(model, await cardsOf(client))),
  count: (client, request) => tokenize(client, `${client.rootUrl}/tokenize`, request),
}

class Sglang implements Server {
  readonly kind = 'SGLang'
  /** As 0.5.5 does; 1.0 answers 400. */
  readonly failsInsideStream = true
  private known: { length: number; window: number } | undefined

  /** The KV cache can hold less than the context length. Its size comes from the scheduler, so it is asked once. */
  async loaded(client: ServerClient, model: string): Promise<LoadedModel | undefined> {
    const cards = await cardsOf(client)
    // It serves its one model under any name.
    const length =
      lengthOf(model, cards) ??
      (cards[0]?.owned_by === 'sglang' && lengthOf(cards[0].id ?? '', cards))
    if (!length) return undefined
    if (this.known?.length !== length) {
      const ask = (path: string) =>
        client.ask<{ max_req_input_len: number }>(`${client.rootUrl}/${path}`)
      const info = (await ask('server_info')) ?? (await ask('get_server_info'))
      const window = Math.min(
        length - SGLANG_MARGIN,
        positiveInteger(info?.max_req_input_len) ?? length,
      )
      this.known = { length, window }
    }
    return withWindow(this.known.window)
  }

  /** 0.5.5 takes no messages here and answers 400, which leaves the estimate. */
  count(client: ServerClient, request: ChatRequest): Promise<number | undefined> {
    return tokenize(client, `${client.baseUrl}/tokenize`, request)
  }
}

export const recogniseVllm: Recogniser = async (client) => {
  const card = (await cardsOf(client)).find(({ max_model_len }) => positiveInteger(max_model_len))
  return card && (card.owned_by === 'sglang' ? new Sglang() : vllm)
}
