/** What a server says of a model beyond its window. vLLM and SGLang say neither of these. */

import { propsOf } from '../../../plugin/servers/llama-cpp.ts'
import { listingFor } from '../../../plugin/servers/lm-studio.ts'
import { type OllamaShow, trainedWindowOf } from '../../../plugin/servers/ollama.ts'
import { positiveInteger, type Server } from '../../../plugin/servers/server.ts'
import type { Connection } from '../connection.ts'
import { modelsIn } from '../model-list.ts'
import { entryFor } from './reach.ts'

export interface Traits {
  callsTools?: boolean
  trained?: number
}

export async function traitsOf(
  connection: Connection,
  kind: Server['kind'] | undefined,
  model: string,
): Promise<Traits> {
  const { client } = connection
  if (kind === 'Ollama') {
    const shown = (await client.ask<OllamaShow>(`${client.rootUrl}/api/show`, { model })) ?? {}
    return { callsTools: shown.capabilities?.includes?.('tools'), trained: trainedWindowOf(shown) }
  }
  if (kind === 'llama.cpp') {
    // The list has a model's details only once it is loaded, so it is asked for again.
    const models = modelsIn(await connection.send(`${connection.url}/models`)) ?? []
    const entry = models.length === 1 ? models[0] : entryFor(model, models)
    const callsTools = (await propsOf(client, model))?.chat_template_caps?.supports_tools
    return { callsTools, trained: positiveInteger(entry?.meta?.n_ctx_train) }
  }
  if (kind !== 'LM Studio') return {}
  const listing = await listingFor(client, model)
  return {
    callsTools: listing?.capabilities?.trained_for_tool_use,
    trained: positiveInteger(listing?.max_context_length),
  }
}
