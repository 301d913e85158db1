/** LM Studio tells the window of each loaded instance, and cannot count over HTTP. */
import type { ServerClient } from './client.ts'
import { listed, type Recogniser, type Server, withWindow } from './server.ts'

interface Listing {
  key?: string
  variants?: string[]
  max_context_length?: number
  capabilities?: { trained_for_tool_use?: boolean }
  loaded_instances?: { id?: string; config?: { context_length?: number } }[]
}

interface OldListing {
  id?: string
  state?: string
  max_context_length?: number
  loaded_context_length?: number
}

/** /api/v1 came with 0.4. LM Studio answers an unknown path with status 200, so only the shape tells. */
async function listingsOf(client: ServerClient): Promise<Listing[]> {
  const current = await client.ask<{ models: Listing[]; error: unknown }>(
    `${client.rootUrl}/api/v1/models`,
  )
  if (!current?.error) return listed(current?.models)
  const old = await client.ask<{ data: OldListing[] }>(`${client.rootUrl}/api/v0/models`)
  return listed(old?.data).map(({ id, state, max_context_length, loaded_context_length }) => ({
    key: id,
    max_context_length,
    loaded_instances:
      state === 'loaded' ? [{ id, config: { context_length: loaded_context_length } }] : [],
  }))
}

/** A request may name a loaded instance, a model, or one of a model's quantizations. */
export async function listingFor(
  client: ServerClient,
  model: string,
): Promise<Listing | undefined> {
  const listings = await listingsOf(client)
  return (
    listings.find((listing) => listed(listing.loaded_instances).some(({ id }) => id === model)) ??
    listings.find(({ key, variants }) => key === model || variants?.includes?.(model))
  )
}

const lmStudio: Server = {
  kind: 'LM Studio',
  failsInsideStream: true,
  async loaded(client, model) {
    let listing = await listingFor(client, model)
    if (listing && !listing.loaded_instances?.length) {
      // Loads it as the host's request would, with the user's defaults and idle time, unlike /api/v1/models/load.
      const greeting = { model, messages: [{ role: 'user', content: 'Hi' }], max_tokens: 1 }
      await client.ask(`${client.baseUrl}/chat/completions`, greeting)
      listing = await listingFor(client, model)
    }
    const instances = listed(listing?.loaded_instances)
    return withWindow(
      (instances.find(({ id }) => id === model) ?? instances[0])?.config?.context_length,
    )
  },
}

export const recogniseLmStudio: Recogniser = async (client) =>
  (await listingsOf(client)).some((listing) => listing.loaded_instances) ? lmStudio : undefined
