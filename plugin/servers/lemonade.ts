/** Lemonade lists the loaded window, else the configured one, else the trained length. It answers on Ollama's paths too. */
import { byOwner, cardFor, positiveInteger, type ServerKind, withWindow } from './server.ts'

export const lemonade: ServerKind = {
  name: 'Lemonade',
  recognise: byOwner('lemonade', {
    kind: 'Lemonade',
    async loaded(client, model) {
      const card = await cardFor(client, model)
      const trained = positiveInteger(card?.max_context_window)
      const isUnsure = card?.context_length === trained
      return withWindow(card?.context_length, { trained, isUnsure, hasSlots: true })
    },
  }),
  howToRaise: (window, model) => `run: lemonade load ${model} --ctx-size ${window}`,
}
