/** LocalAI answers on Ollama's paths too. Its /api/show has the window, if the model's config sets one. */
import type { OllamaShow } from './ollama-api.ts'
import { type Server, type ServerKind, withWindow } from './server.ts'

const server: Server = {
  kind: 'LocalAI',
  async loaded(client, model) {
    const shown = await client.ask<OllamaShow>(`${client.rootUrl}/api/show`, { model }, false)
    return withWindow(shown?.model_info?.['general.context_length'])
  },
}

export const localAi: ServerKind = {
  name: 'LocalAI',
  async recognise(client, cards) {
    // Unlike Ollama, it names no owner.
    if (!cards.length || cards.some(({ owned_by }) => owned_by)) return undefined
    const running = await client.ask<{ models: unknown }>(`${client.rootUrl}/api/ps`)
    if (running?.models === undefined) return undefined
    const about = await client.ask<{ endpoints: object }>(
      `${client.rootUrl}/.well-known/localai.json`,
    )
    return about?.endpoints || (await server.loaded(client, String(cards[0]?.id)))
      ? server
      : undefined
  },
  howToRaise: (window) => `set context_size: ${window} in the model's config in LocalAI`,
}
