/** KoboldCpp answers on Ollama's paths too, and takes an empty /api/generate for a request to write. */
import { loadedIn, propsOf } from './llama-cpp.ts'
import { byOwner, type ServerKind } from './server.ts'

export const koboldCpp: ServerKind = {
  name: 'KoboldCpp',
  recognise: byOwner('koboldcpp', {
    kind: 'KoboldCpp',
    // It matches the path whole, so a query would make it unknown.
    loaded: async (client) => loadedIn(await propsOf(client)),
  }),
  atOverflow: 'cuts',
  howToRaise: (window) => `start KoboldCpp with --contextsize ${window}`,
}
