/** llama-server tells the window of one slot, and counts exactly. Its default slots all share that window. */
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

interface Props {
  /** "router" when it starts a server for each model. */
  role: string
  total_slots: number
  default_generation_settings: { n_ctx?: number }
  chat_template_caps: { supports_tools?: boolean }
}

export const loadedIn = (props: Partial<Props> | undefined): LoadedModel | undefined =>
  withWindow(props?.default_generation_settings?.n_ctx, {
    hasSlots: Number(props?.total_slots) > 1,
  })

/** In router mode the query picks the model, and loads it. */
export function propsOf(
  client: ServerClient,
  model?: string,
  root = client.rootUrl,
): Promise<Partial<Props> | undefined> {
  const query = model === undefined ? '' : `?model=${encodeURIComponent(model)}`
  return client.ask<Props>(`${root}/props${query}`, undefined, model !== undefined)
}

export async function countByTemplate(
  client: ServerClient,
  request: ChatRequest,
  root = client.rootUrl,
): Promise<number | undefined> {
  const applied = await client.ask<{ prompt: string }>(`${root}/apply-template`, request)
  if (typeof applied?.prompt !== 'string') return undefined
  const body = {
    model: request.model,
    content: applied.prompt,
    add_special: true,
    parse_special: true,
  }
  const tokens = (await client.ask<{ tokens: number[] }>(`${root}/tokenize`, body))?.tokens
  return Array.isArray(tokens) && tokens.length ? tokens.length : undefined
}

const llamaServer = (isRouter: boolean): Server => ({
  kind: 'llama.cpp',
  takesSchema: true,
  swapsModels: isRouter,
  loaded: async (client, model, { mayLoad = true } = {}) =>
    mayLoad || !isRouter ? loadedIn(await propsOf(client, model)) : undefined,
  count: (client, request) => countByTemplate(client, request),

  async traits(client, model) {
    const callsTools = (await propsOf(client, model))?.chat_template_caps?.supports_tools
    // The list has a model's details only once it is loaded.
    const cards = await cardsOf(client)
    const card = cards.find(
      ({ id, aliases }) => cards.length === 1 || [id, aliases].flat().includes(model),
    )
    const meta = card?.meta as { n_ctx_train?: number } | undefined
    return { callsTools, trained: positiveInteger(meta?.n_ctx_train) }
  },
})

export const llamaCpp: ServerKind = {
  name: 'llama.cpp',
  async recognise(client) {
    const props = await propsOf(client)
    return props?.default_generation_settings ? llamaServer(props.role === 'router') : undefined
  },
  atOverflow: 'refuses',
  fingerprint: /^b\d+-/,
  errors: {
    window: [/"n_ctx"\s*:\s*(\d+)/, /available context size \((\d+) tokens\)/],
    promptTokens: [/"n_prompt_tokens"\s*:\s*(\d+)/, /request \((\d+) tokens\)/],
    crowded: [/Context size has been exceeded/],
  },
  howToRaise: (window) => `start llama-server with --ctx-size ${window} for each slot`,
  howToEnableTools:
    'Start llama-server with --jinja, and give --chat-template-file if its template has no tools.',
}
