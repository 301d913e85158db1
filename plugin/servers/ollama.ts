/** Ollama reports a window only for a loaded model. */
import type { ChatRequest } from '../protocol/chat.ts'
import type { ServerClient } from './client.ts'
import { OllamaCounter } from './ollama-count.ts'
import {
  type Count,
  type LoadedModel,
  listed,
  positiveInteger,
  type Recogniser,
  type Server,
  withWindow,
} from './server.ts'

export interface OllamaModel {
  name?: string
  remote_host?: string
  details?: {
    format?: string
    family?: string
    parameter_size?: string
    quantization_level?: string
  }
  context_length?: number
  size?: number
  size_vram?: number
}

export interface OllamaShow {
  capabilities?: string[]
  model_info?: Record<string, unknown>
}

const fullName = (model: string): string =>
  (/:[^/]+$/.test(model) ? model : `${model}:latest`).toLowerCase()

export const isSameModel = (a: unknown, b: string): boolean => fullName(String(a)) === fullName(b)

export const isCloudModel = (model: string, entry?: OllamaModel): boolean =>
  /[:-]cloud$/i.test(model) || Boolean(entry?.remote_host)

export const trainedWindowOf = (shown: OllamaShow | undefined): number | undefined =>
  positiveInteger(shown?.model_info?.[`${shown.model_info['general.architecture']}.context_length`])

export async function listOllamaModels(
  client: ServerClient,
  list: 'tags' | 'ps',
): Promise<OllamaModel[]> {
  return listed(
    (await client.ask<{ models: OllamaModel[] }>(`${client.rootUrl}/api/${list}`))?.models,
  )
}

/** The running instance that serves a model, given the model's entry in /api/tags. */
async function findRunning(
  client: ServerClient,
  model: string,
  entry?: OllamaModel,
): Promise<OllamaModel | undefined> {
  const running = await listOllamaModels(client, 'ps')
  // Models that share weights and options are listed under the name that loaded them first.
  const traits = ['family', 'parameter_size', 'quantization_level'] as const
  const twins = running.filter(({ details }) =>
    traits.every((key) => details?.[key] === entry?.details?.[key]),
  )
  return (
    running.find(({ name }) => isSameModel(name, model)) ??
    twins.sort((a, b) => Number(a.context_length) - Number(b.context_length))[0]
  )
}

/** Loads the model even if it is listed, since another client may have loaded it with another window. */
export async function loadOllamaModel(
  client: ServerClient,
  model: string,
  entry?: OllamaModel,
): Promise<OllamaModel | undefined> {
  const loaded = await client.ask(`${client.rootUrl}/api/generate`, { model, stream: false })
  return loaded && findRunning(client, model, entry)
}

interface Known extends LoadedModel {
  entry?: OllamaModel
  counter?: OllamaCounter
}

class Ollama implements Server {
  readonly kind = 'Ollama'
  readonly takesSchema = true
  private readonly known = new Map<string, Known>()

  /** Loading costs Ollama nearly a tenth of a second even when it has nothing to do, so a model that runs as before needs only /api/ps. */
  async loaded(client: ServerClient, model: string): Promise<LoadedModel | undefined> {
    const known = this.known.get(model)
    if (known && (await findRunning(client, model, known.entry))?.context_length === known.window)
      return known

    const entry = (await listOllamaModels(client, 'tags')).find(({ name }) =>
      isSameModel(name, model),
    )
    if (isCloudModel(model, entry)) return undefined
    const [running, shown] = await Promise.all([
      loadOllamaModel(client, model, entry),
      client.ask<OllamaShow>(`${client.rootUrl}/api/show`, { model }),
    ])
    const loaded = withWindow(running?.context_length, shown?.capabilities?.includes?.('thinking'))
    if (!loaded) return undefined
    // For an MLX model Ollama never drops a message, so every prompt would seem to fit.
    const isMlx = entry?.details?.format === 'safetensors'
    const counter = isMlx
      ? undefined
      : new OllamaCounter(model, loaded.window, trainedWindowOf(shown))
    this.known.set(model, { ...loaded, entry, counter })
    return loaded
  }

  async count(client: ServerClient, request: ChatRequest): Promise<Count | undefined> {
    return this.known.get(request.model)?.counter?.count(client, request)
  }
}

export const recogniseOllama: Recogniser = async (client) => {
  const running = await client.ask<{ models: unknown }>(`${client.rootUrl}/api/ps`)
  return Array.isArray(running?.models) ? new Ollama() : undefined
}
