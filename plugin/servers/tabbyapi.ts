/** TabbyAPI tells its window as llama-server does, and cannot render a prompt. */
import { propsOf, windowIn } from './llama-cpp.ts'
import { byOwner, type ServerKind, withWindow } from './server.ts'

export const tabbyApi: ServerKind = {
  name: 'TabbyAPI',
  recognise: byOwner('tabbyAPI', {
    kind: 'TabbyAPI',
    loaded: async (client) => withWindow(windowIn(await propsOf(client))),
  }),
  atOverflow: 'refuses',
  errors: {
    window: [/exceeds the available context size of (\d+) tokens/],
    promptTokens: [/Prompt length (\d+) exceeds/],
  },
  howToRaise: (window) => `set max_seq_len and cache_size to ${window} in TabbyAPI's config.yml`,
}
