/** LM Studio tells the window of each loaded instance, and cannot count over HTTP. */
import type { ServerClient } from './client.ts'
import { listed, positiveInteger, type Server, type ServerKind, withWindow } from './server.ts'

interface Listing {
  key?: string
  variants?: string[]
  max_context_length?: number
  capabilities?: { trained_for_tool_use?: boolean }
  loaded_instances?: { id?: string; config?: { context_length?: number; parallel?: number } }[]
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
async function listingFor(client: ServerClient, model: string): Promise<Listing | undefined> {
  const listings = await listingsOf(client)
  return (
    listings.find((listing) => listed(listing.loaded_instances).some(({ id }) => id === model)) ??
    listings.find(({ key, variants }) => key === model || variants?.includes?.(model))
  )
}

const server: Server = {
  kind: 'LM Studio',
  // /api/v1/models/load would ignore the user's defaults and idle time, so the request itself must load the model.
  tellsOnceLoaded: true,
  async loaded(client, model) {
    const listing = await listingFor(client, model)
    const instances = listed(listing?.loaded_instances)
    const instance = instances.find(({ id }) => id === model) ?? instances[0]
    const trained = positiveInteger(listing?.max_context_length)
    const hasSlots = Number(instance?.config?.parallel) > 1
    return withWindow(instance?.config?.context_length, { trained, hasSlots })
  },
  async traits(client, model) {
    const listing = await listingFor(client, model)
    return {
      callsTools: listing?.capabilities?.trained_for_tool_use,
      trained: positiveInteger(listing?.max_context_length),
    }
  },
}

export const lmStudio: ServerKind = {
  name: 'LM Studio',
  recognise: async (client) =>
    (await listingsOf(client)).some((listing) => listing.loaded_instances) ? server : undefined,
  // By the user's setting it may also refuse.
  atOverflow: 'cuts',
  errors: { window: [/context length of only (\d+)/, /n_ctx: (\d+)/] },
  howToRaise: (window) => `load the model in LM Studio with a context length of ${window}`,
  howToEnableTools:
    'Use a model that LM Studio marks as trained for tool use, with the template that it came with.',
  usualPort: '1234',
  howToStart: () => "To start LM Studio's server, run: lms server start",
}
