/**
 * Open WebUI shows Ollama's running models to an administrator's key. It adds options of its own to a request,
 * so a load by us could be undone by the request, and it may drop the field that makes a render run nothing.
 */
import type { ServerClient } from './client.ts'
import { isSameModel, type OllamaModel } from './ollama-api.ts'
import { cardFor, listed, positiveInteger, type Server, type ServerKind } from './server.ts'

const CHAT_PATH = /\/(?:api|api\/v1|ollama\/v1)$/

const homeOf = ({ baseUrl }: ServerClient): string => baseUrl.replace(CHAT_PATH, '')

const runningOn = async (client: ServerClient): Promise<OllamaModel[] | undefined> =>
  (await client.ask<{ models: OllamaModel[] }>(`${homeOf(client)}/ollama/api/ps`))?.models

class OpenWebUi implements Server {
  readonly kind = 'Open WebUI'
  tellsOnceLoaded = true
  /** The Ollama model behind the name, which may be a preset's. Null for a model on another connection. */
  private base: string | null | undefined

  async loaded(client: ServerClient, model: string) {
    if (this.base === undefined) this.base = await this.baseOf(client, model)
    const { base } = this
    const running = base === null ? undefined : await runningOn(client)
    this.tellsOnceLoaded = Array.isArray(running)
    if (base === null) return undefined
    const instance = listed(running).find(({ name }) => isSameModel(name, base))
    return { window: positiveInteger(instance?.context_length), atOverflow: 'cuts' as const }
  }

  private async baseOf(client: ServerClient, model: string): Promise<string | null> {
    const card = await cardFor(client, model)
    if (card?.owned_by === 'openai' && !client.baseUrl.endsWith('/ollama/v1')) return null
    return (card?.info as { base_model_id?: string } | undefined)?.base_model_id ?? model
  }
}

export const openWebUi: ServerKind = {
  name: 'Open WebUI',
  async recognise(client, cards) {
    if (!CHAT_PATH.test(client.baseUrl)) return undefined
    const config = await client.ask<{ features: object }>(`${homeOf(client)}/api/config`)
    // A plain proxy may put Ollama itself under /ollama.
    const isOurs =
      config?.features ||
      cards.some((card) => card.ollama) ||
      (!client.baseUrl.endsWith('/ollama/v1') && Array.isArray(await runningOn(client)))
    return isOurs ? new OpenWebUi() : undefined
  },
  howToRaise: (window) =>
    `set num_ctx to ${window} in the model's advanced parameters in Open WebUI`,
}
