/** Ollama reports a window only for a loaded model, and has no endpoint that counts. */
import type { ChatRequest, Message } from '../chat.ts'
import { parseObject, type ServerClient } from './client.ts'
import { type Count, type LoadedModel, listed, type Recogniser, type Server, withWindow } from './server.ts'

export interface OllamaModel {
  name?: string
  remote_host?: string
  details?: { family?: string; parameter_size?: string; quantization_level?: string }
  context_length?: number
  size?: number
  size_vram?: number
}

export interface OllamaShow {
  capabilities?: string[]
  model_info?: Record<string, unknown>
}

const MARKER = 'canary'

const fullName = (model: string): string => (/:[^/]+$/.test(model) ? model : `${model}:latest`).toLowerCase()

export const isSameModel = (a: unknown, b: string): boolean => fullName(String(a)) === fullName(b)

export const isCloudModel = (model: string, entry?: OllamaModel): boolean =>
  /[:-]cloud$/i.test(model) || Boolean(entry?.remote_host)

export async function listOllamaModels(client: ServerClient, list: 'tags' | 'ps'): Promise<OllamaModel[]> {
  return listed((await client.ask<{ models: OllamaModel[] }>(`${client.rootUrl}/api/${list}`))?.models)
}

/** The running instance that serves a model, given the model's entry in /api/tags. */
async function findRunning(client: ServerClient, model: string, entry?: OllamaModel): Promise<OllamaModel | undefined> {
  const running = await listOllamaModels(client, 'ps')
  // Models that share weights and options are listed under the name that loaded them first.
  const traits = ['family', 'parameter_size', 'quantization_level'] as const
  const twins = running.filter(({ details }) => traits.every((key) => details?.[key] === entry?.details?.[key]))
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

/** The conversion that Ollama applies to a /v1 request. Each text part becomes a message of its own. */
function nativeMessages(messages: Message[]): { role: string }[] {
  const names = new Map<string | undefined, string | undefined>()
  return messages.flatMap(({ role, content, reasoning, name, tool_call_id, tool_calls }) => {
    for (const call of tool_calls ?? []) names.set(call.id, call.function?.name)
    const texts = Array.isArray(content) ? content.map((part) => part.text ?? '') : [content ?? '']
    const last = {
      role,
      content: texts.pop() ?? '',
      thinking: reasoning,
      tool_call_id,
      tool_name: role === 'tool' ? (name ?? names.get(tool_call_id)) : undefined,
      tool_calls: tool_calls?.map((call) => ({
        id: call.id,
        function: { name: call.function?.name, arguments: parseObject(call.function?.arguments ?? '') ?? {} },
      })),
    }
    return [...texts.map((text) => ({ role, content: text })), last]
  })
}

class Ollama implements Server {
  readonly kind = 'Ollama'
  private readonly known = new Map<string, LoadedModel & { entry?: OllamaModel }>()
  private canRender = true

  /** Any POST costs Ollama a tenth of a second or more, so a model that runs as before needs only /api/ps. */
  async loaded(client: ServerClient, model: string): Promise<LoadedModel | undefined> {
    const known = this.known.get(model)
    if (known && (await findRunning(client, model, known.entry))?.context_length === known.window) return known

    const entry = (await listOllamaModels(client, 'tags')).find(({ name }) => isSameModel(name, model))
    if (isCloudModel(model, entry)) return undefined
    const [running, shown] = await Promise.all([
      loadOllamaModel(client, model, entry),
      client.ask<OllamaShow>(`${client.rootUrl}/api/show`, { model }),
    ])
    const loaded = withWindow(running?.context_length, shown?.capabilities?.includes?.('thinking'))
    if (loaded) this.known.set(model, { ...loaded, entry })
    return loaded
  }

  /**
   * Has Ollama render the request behind a first message of padding, without running the model.
   * It drops that message exactly when the whole does not fit, which tells whether the prompt is within a bound.
   */
  async count(client: ServerClient, request: ChatRequest, { window }: LoadedModel): Promise<Count | undefined> {
    if (!this.canRender) return undefined
    const { model, tools, reasoning_effort: effort } = request
    const messages = nativeMessages(request.messages)
    const afterSystem = messages.findIndex(({ role }) => role !== 'system')
    return async (bound) => {
      const padding = { role: 'user', content: MARKER + ' a'.repeat(Math.max(0, window - bound)) }
      const answer = await client.ask<{ _debug_info: { rendered_template?: unknown } }>(`${client.rootUrl}/api/chat`, {
        model,
        messages: messages.toSpliced(afterSystem, 0, padding),
        tools,
        think: effort === 'none' ? false : effort,
        stream: false,
        // Before 0.12 the debug field is ignored and the model runs, so ask for one token at most.
        options: { num_predict: 1 },
        _debug_render_only: true,
      })
      const prompt = answer?._debug_info?.rendered_template
      if (answer && typeof prompt !== 'string') this.canRender = false
      return typeof prompt === 'string' ? prompt.includes(padding.content) : undefined
    }
  }
}

export const recogniseOllama: Recogniser = async (client) => {
  const running = await client.ask<{ models: unknown }>(`${client.rootUrl}/api/ps`)
  return Array.isArray(running?.models) ? new Ollama() : undefined
}
