/** Ollama's own API, which gateways and imitations offer too. */
import { isJsonObject } from '../protocol/json.ts'
import type { ServerClient } from './client.ts'
import { listed, positiveInteger } from './server.ts'

export interface OllamaModel {
  name?: string
  digest?: string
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
  /** A name and a value on each line. */
  parameters?: string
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

export async function isOllama(client: ServerClient): Promise<boolean> {
  const running = (await client.ask<{ models: unknown }>(`${client.rootUrl}/api/ps`))?.models
  return Array.isArray(running) && running.every(isJsonObject)
}

export const showOllamaModel = (
  client: ServerClient,
  model: string,
): Promise<OllamaShow | undefined> =>
  client.ask<OllamaShow>(`${client.rootUrl}/api/show`, { model })

/** The running instance that serves a model, given the model's entry in /api/tags. */
export function instanceOf(
  model: string,
  running: OllamaModel[],
  entry?: OllamaModel,
): OllamaModel | undefined {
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
  return loaded && instanceOf(model, await listOllamaModels(client, 'ps'), entry)
}
