/** Docker Model Runner lists the window that a model was packaged with. It answers on Ollama's paths too. */
import type { ServerClient } from './client.ts'
import { byOwner, cardsOf, listed, type ServerKind, withWindow } from './server.ts'

interface Configured {
  Config?: { 'context-size'?: number }
}

/** `qwen3` is short for `docker.io/ai/qwen3:latest`. */
const shortName = (name: unknown): string =>
  String(name).replace(/^(?:docker\.io\/)?(?:ai\/)?|:latest$/g, '')

/** What "docker model configure" set. */
async function configuredWindow(client: ServerClient, model: string): Promise<number | undefined> {
  const home = client.rootUrl.replace(/\/engines(?:\/[^/]+)?$/, '')
  const url = `${home}/engines/_configure?model=${encodeURIComponent(model)}`
  const entries = (await client.ask(url)) as Configured[] | undefined
  return listed(entries)[0]?.Config?.['context-size']
}

async function packagedWindow(client: ServerClient, model: string): Promise<number | undefined> {
  const card = (await cardsOf(client)).find(({ id }) => shortName(id) === shortName(model))
  return (card?.dmr as { context_window?: number } | undefined)?.context_window
}

export const dockerModelRunner: ServerKind = {
  name: 'Docker Model Runner',
  recognise: byOwner('docker', {
    kind: 'Docker Model Runner',
    async loaded(client, model) {
      const window =
        (await configuredWindow(client, model)) ?? (await packagedWindow(client, model))
      return withWindow(window, { isUnsure: true, hasSlots: true })
    },
  }),
  atOverflow: 'refuses',
  howToRaise: (window, model) => `run: docker model configure --context-size ${window} ${model}`,
}
