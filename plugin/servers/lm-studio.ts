import type { ServerClient } from './client.ts'
import { listed, type Recogniser, type Server, withWindow } from './server.ts'

interface Listing {
  key?: string
  loaded_instances?: { id?: string; config?: { context_length?: number } }[]
}

const listingsOf = async (client: ServerClient): Promise<Listing[] | undefined> =>
  (await client.ask<{ models: Listing[] }>(`${client.rootUrl}/api/v1/models`))?.models

const lmStudio: Server = {
  kind: 'LM Studio',
  failsInsideStream: true,
  async loaded(client, model) {
    const listings = listed(await listingsOf(client))
    const instance =
      listings.flatMap((listing) => listed(listing.loaded_instances)).find(({ id }) => id === model) ??
      listed(listings.find(({ key }) => key === model)?.loaded_instances)[0]
    return withWindow(instance?.config?.context_length)
  },
}

export const recogniseLmStudio: Recogniser = async (client) =>
  listed(await listingsOf(client)).some((listing) => listing.loaded_instances) ? lmStudio : undefined
