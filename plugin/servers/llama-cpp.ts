import type { ServerClient } from './client.ts'
import { type Recogniser, type Server, withWindow } from './server.ts'

interface Props {
  default_generation_settings: { n_ctx?: number }
  chat_template_caps: { supports_tools?: boolean }
}

/** In router mode the query picks the model, and loads it. */
export const propsOf = (client: ServerClient, model: string): Promise<Partial<Props> | undefined> =>
  client.ask<Props>(`${client.rootUrl}/props?model=${encodeURIComponent(model)}`, undefined, true)

const llamaCpp: Server = {
  kind: 'llama.cpp',

  /** The window of one slot. */
  async loaded(client, model) {
    return withWindow((await propsOf(client, model))?.default_generation_settings?.n_ctx)
  },

  async count(client, request) {
    const applied = await client.ask<{ prompt: string }>(
      `${client.rootUrl}/apply-template`,
      request,
    )
    if (typeof applied?.prompt !== 'string') return undefined
    const body = {
      model: request.model,
      content: applied.prompt,
      add_special: true,
      parse_special: true,
    }
    const tokens = (await client.ask<{ tokens: number[] }>(`${client.rootUrl}/tokenize`, body))
      ?.tokens
    return Array.isArray(tokens) && tokens.length ? tokens.length : undefined
  },
}

export const recogniseLlamaCpp: Recogniser = async (client) =>
  (await client.ask<Props>(`${client.rootUrl}/props`))?.default_generation_settings
    ? llamaCpp
    : undefined
