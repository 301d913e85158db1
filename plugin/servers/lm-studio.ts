import type { ServerClient } from './client.ts'
import { listed, type Recogniser, type Server, withWindow } from './server.ts'

interface Listing {
  key?: string
  variants?: string[]
  max_context_length?: number
  capabilities?: { trained_for_tool_use?: boolean }
  loaded_instances?: { id?: string; config?: { context_length?: number } }[]
}

const listingsOf = async (client: ServerClient): Promise<Listing[] | undefined> =>
  (await client.ask<{ models: Listing[] }>(`${client.rootUrl}/api/v1/models`))?.models

/** A request may name a loaded instance, a model, or one of a model's quantizations. */
export async function listingFor(client: ServerClient, model: string): Promise<Listing | undefined> {
  const listings = listed(await listingsOf(client))
  return (
    listings.find((listing) => listed(listing.loaded_instances).some(({ id }) => id === model)) ??
    listings.find(({ key, variants }) => key === model || variants?.includes?.(model))
  )
}

const lmStudio: Server = {
  kind: 'LM Studio',
  failsInsideStream: true,
  async loaded(client, model) {
    const instances = listed((await listingFor(client, model))?.loaded_instances)
    const instance = instances.find(({ id }) => id === model) ?? instances[0]
    return withWindow(instance?.config?.context_length)
  },
}

export const recogniseLmStudio: Recogniser = async (client) =>
  listed(await listingsOf(client)).some((listing) => listing.loaded_instances) ? lmStudio : undefined
