/** KoboldCpp answers on Ollama's paths too, and takes an empty /api/generate for a request to write. */
import { propsOf, windowIn } from './llama-cpp.ts'
import { byOwner, type ServerKind, withWindow } from './server.ts'

export const koboldCpp: ServerKind = {
  name: 'KoboldCpp',
  recognise: byOwner('koboldcpp', {
    kind: 'KoboldCpp',
    // It matches the path whole, so a query would make it unknown.
    loaded: async (client) => withWindow(windowIn(await propsOf(client))),
  }),
  atOverflow: 'cuts',
  howToRaise: (window) => `start KoboldCpp with --contextsize ${window}`,
}
