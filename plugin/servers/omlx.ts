/** oMLX lists its window as vLLM does, and cannot count. */
import { byOwner, cardFor, type ServerKind, withWindow } from './server.ts'

export const omlx: ServerKind = {
  name: 'oMLX',
  recognise: byOwner('omlx', {
    kind: 'oMLX',
    loaded: async (client, model) => withWindow((await cardFor(client, model))?.max_model_len),
  }),
  atOverflow: 'refuses',
  errors: {
    window: [/exceeds max context window of (\d+)/],
    promptTokens: [/Prompt too long: (\d+) tokens/],
  },
  howToRaise: (window) => `set the model's max_context_window to ${window} in oMLX`,
}
