/** Ollama tells a window only for a loaded model, and drops the oldest messages of a request that is too long. */
import type { ChatRequest } from '../protocol/chat.ts'
import type { ServerClient } from './client.ts'
import {
  instanceOf,
  isCloudModel,
  isOllama,
  isSameModel,
  listOllamaModels,
  loadOllamaModel,
  type OllamaModel,
  type OllamaShow,
  showOllamaModel,
  trainedWindowOf,
} from './ollama-api.ts'
import { OllamaCounter, TASK_DROPPED } from './ollama-count.ts'
import {
  type Asking,
  type Count,
  type LoadedModel,
  positiveInteger,
  type Server,
  type ServerKind,
  type Traits,
} from './server.ts'
import { SharedWork } from './waiting.ts'

/** What the native API uses for a model that sets none. /v1 uses 1.0 for both, whatever the model sets. */
const USUAL_SAMPLING = { temperature: 0.8, top_p: 0.9 }

/** Minor versions of 0.x. */
const FIRST_TO_RENDER = 12
const FIRST_TO_DROP_AT_WINDOW = 30

/** What stays true for as long as the model and Ollama are the same. */
interface Known {
  digest: string | undefined
  version: string | undefined
  loaded: LoadedModel
}

function samplingOf({ parameters }: OllamaShow): LoadedModel['sampling'] {
  const own = (name: keyof typeof USUAL_SAMPLING): number => {
    const value = Number(new RegExp(`^${name} +(\\S+)`, 'm').exec(String(parameters))?.[1])
    return Number.isFinite(value) ? value : USUAL_SAMPLING[name]
  }
  return { temperature: own('temperature'), top_p: own('top_p') }
}

const describe = (shown: OllamaShow | undefined): LoadedModel => ({
  thinks: shown?.capabilities?.includes?.('thinking'),
  trained: trainedWindowOf(shown),
  sampling: shown && samplingOf(shown),
})

/** A build from source calls itself 0.0.0. */
function isBefore(version: string | undefined, minor: number): boolean | undefined {
  const [, major = 0, own = 0] = /^(\d+)\.(\d+)/.exec(version ?? '')?.map(Number) ?? []
  return major || own ? major === 0 && own < minor : undefined
}

function counterFor(model: string, { version, loaded }: Known): OllamaCounter | undefined {
  const { window, trained = 0, atOverflow } = loaded
  if (!window || atOverflow === 'refuses' || isBefore(version, FIRST_TO_RENDER)) return undefined
  const dropsAtWindow = window < trained || isBefore(version, FIRST_TO_DROP_AT_WINDOW) === false
  return new OllamaCounter(model, window, dropsAtWindow)
}

const runsAs = (
  instance: OllamaModel | undefined,
  loaded: LoadedModel | undefined,
): loaded is LoadedModel =>
  positiveInteger(loaded?.window) !== undefined && instance?.context_length === loaded?.window

/** Ollama as one model sees it. */
class Ollama implements Server {
  readonly kind = 'Ollama'
  readonly takesSchema = true
  readonly swapsModels = true
  readonly checksBeside = true
  private known: Known | undefined
  private counter: OllamaCounter | undefined
  /** Before 0.10, and in imitations, /api/ps has no window, so loading would teach nothing. */
  private hidesWindow = false
  private readonly showing = new SharedWork<OllamaShow | undefined>()

  /** The lists take a millisecond. Loading and showing take nearly a hundred, even when there is nothing to do. */
  async loaded(
    client: ServerClient,
    model: string,
    { mayLoad = true, notebook }: Asking = {},
  ): Promise<LoadedModel | undefined> {
    const running = await listOllamaModels(client, 'ps')
    if (running.length) this.hidesWindow = running.every(({ context_length }) => !context_length)
    const own = running.find(({ name }) => isSameModel(name, model))
    if (runsAs(own, this.known?.loaded) && own?.digest === this.known?.digest)
      return this.known?.loaded

    const [entries, about] = await Promise.all([
      listOllamaModels(client, 'tags'),
      client.ask<{ version: string }>(`${client.rootUrl}/api/version`),
    ])
    const entry = entries.find(({ name }) => isSameModel(name, model))
    if (isCloudModel(model, entry)) return { atOverflow: 'refuses' }
    const [digest, version] = [entry?.digest, about?.version]
    const earlier = this.known ?? (digest ? (notebook?.read() as Known | undefined) : undefined)
    const before =
      earlier?.digest === digest && earlier?.version === version ? earlier?.loaded : undefined
    const examined = runsAs(instanceOf(model, running, entry), before)
      ? before
      : await this.examine(client, model, entry, before, mayLoad)
    const loaded = { ...examined, size: entry?.details?.parameter_size }
    if (!mayLoad && !loaded.window) return loaded

    const isNews = !before?.sampling || loaded.window !== before.window
    if (isNews || !this.known) {
      this.known = { digest, version, loaded }
      this.counter = counterFor(model, this.known)
    }
    if (isNews && digest && loaded.sampling) notebook?.write({ digest, version, loaded })
    return loaded.window || loaded.sampling ? loaded : undefined
  }

  private async examine(
    client: ServerClient,
    model: string,
    entry: OllamaModel | undefined,
    before: LoadedModel | undefined,
    mayLoad: boolean,
  ): Promise<LoadedModel> {
    // An MLX model never drops a message and takes its trained length. Its listed window is only a hint against paging.
    const isMlx = entry?.details?.format === 'safetensors'
    const show = () => showOllamaModel(client, model)
    const [described, instance] = await Promise.all([
      before?.sampling ? before : this.showing.join(show, client.signal).then(describe),
      mayLoad && !isMlx && !this.hidesWindow ? loadOllamaModel(client, model, entry) : undefined,
    ])
    if (isMlx) return { ...described, window: described.trained, atOverflow: 'refuses' }
    const window = positiveInteger(instance?.context_length)
    if (instance && !window) this.hidesWindow = true
    return { ...described, window }
  }

  async count(client: ServerClient, request: ChatRequest): Promise<Count | undefined> {
    return this.counter?.count(client, request)
  }

  async traits(client: ServerClient, model: string): Promise<Traits> {
    const shown = await showOllamaModel(client, model)
    return { callsTools: shown?.capabilities?.includes?.('tools'), trained: trainedWindowOf(shown) }
  }
}

const HOW_TO_START: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'To start Ollama, run: open -a Ollama',
  win32: 'Start Ollama from the Start menu, or run: ollama serve',
}

export const ollama: ServerKind = {
  name: 'Ollama',
  recognise: async (client) => ((await isOllama(client)) ? new Ollama() : undefined),
  atOverflow: 'cuts',
  fingerprint: /^fp_ollama$/,
  // From 0.30, a model on its own Jinja template gets llama.cpp's error for a last message that is too long.
  errors: {
    window: [/maximum context length \((\d+) tokens\)/],
    promptTokens: [/input length \((\d+) tokens\)/],
    tooLong: [
      /prompt is longer than the context length/,
      /input length exceeds the context length/,
      TASK_DROPPED,
    ],
  },
  catalogue: {
    isSame: isSameModel,
    async isInCloud(client, model) {
      const entries = await listOllamaModels(client, 'tags')
      return isCloudModel(
        model,
        entries.find(({ name }) => isSameModel(name, model)),
      )
    },
    pull: (model) => `ollama pull ${model}`,
  },
  needsToolSupport: true,
  canRaise: true,
  howToRaise: (window) => `start Ollama with OLLAMA_CONTEXT_LENGTH=${window}`,
  howToEnableTools:
    'Use a model for which "ollama show" lists tools, with the template that it came with.',
  usualPort: '11434',
  howToStart: (platform) =>
    HOW_TO_START[platform] ??
    'Start Ollama with "ollama serve", or for its service run: sudo systemctl start ollama',
  howToListenOnNetwork: 'OLLAMA_HOST=0.0.0.0',
}
