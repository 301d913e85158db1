/** TabbyAPI tells its window as llama-server does, and cannot render a prompt. */
import { loadedIn, propsOf } from './llama-cpp.ts'
import { byOwner, type ServerKind } from './server.ts'

export const tabbyApi: ServerKind = {
  name: 'TabbyAPI',
  recognise: byOwner('tabbyAPI', {
    kind: 'TabbyAPI',
    loaded: async (client) => loadedIn(await propsOf(client)),
  }),
  atOverflow: 'refuses',
  errors: {
    window: [/exceeds the available context size of (\d+) tokens/],
    promptTokens: [/Prompt length (\d+) exceeds/],
  },
  howToRaise: (window) => `set max_seq_len and cache_size to ${window} in TabbyAPI's config.yml`,
}
