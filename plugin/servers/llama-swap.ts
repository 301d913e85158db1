/** llama-swap starts a server for each model. /upstream/MODEL reaches that server, and starts it as a request would. */
import type { ServerClient } from './client.ts'
import { countByTemplate, llamaCpp, loadedIn, propsOf } from './llama-cpp.ts'
import { byOwner, listed, type ModelCard, type ServerKind, withWindow } from './server.ts'

const upstreamOf = (client: ServerClient, model: string): string =>
  `${client.rootUrl}/upstream/${model.split('/').map(encodeURIComponent).join('/')}`

/** For a model that runs on vLLM or SGLang. */
async function listedLength(client: ServerClient, upstream: string): Promise<unknown> {
  const list = await client.ask<{ data: ModelCard[] }>(`${upstream}/v1/models`, undefined, true)
  return listed(list?.data)[0]?.max_model_len
}

export const llamaSwap: ServerKind = {
  name: 'llama-swap',
  recognise: byOwner('llama-swap', {
    kind: 'llama-swap',
    swapsModels: true,
    async loaded(client, model, { mayLoad = true } = {}) {
      if (!mayLoad) return undefined
      const upstream = upstreamOf(client, model)
      const loaded =
        loadedIn(await propsOf(client, model, upstream)) ??
        withWindow(await listedLength(client, upstream))
      return loaded && { ...loaded, atOverflow: 'refuses' }
    },
    count: (client, request) => countByTemplate(client, request, upstreamOf(client, request.model)),
    async traits(client, model) {
      const props = await propsOf(client, model, upstreamOf(client, model))
      return { callsTools: props?.chat_template_caps?.supports_tools }
    },
  }),
  howToRaise: (window) => `put --ctx-size ${window} in the model's cmd in llama-swap's config`,
  howToEnableTools: llamaCpp.howToEnableTools,
}
