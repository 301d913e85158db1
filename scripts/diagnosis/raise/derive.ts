/** Makes and loads a variant of an Ollama model. No model is ever overwritten. */
import { GuardError } from '../../../plugin/errors.ts'
import { COMFORTABLE_WINDOW, howToRaise } from '../../../plugin/guard/messages.ts'
import { parseObject } from '../../../plugin/protocol/json.ts'
import type { Answer } from '../../../plugin/servers/client.ts'
import { recogniseServer } from '../../../plugin/servers/kinds.ts'
import { ollama } from '../../../plugin/servers/ollama.ts'
import {
  isCloudModel,
  isSameModel,
  listOllamaModels,
  loadOllamaModel,
  type OllamaModel,
  type OllamaShow,
  trainedWindowOf,
} from '../../../plugin/servers/ollama-api.ts'
import { runOwn } from '../../shared/finding.ts'
import { withProgress } from '../../shared/terminal.ts'
import { type Connection, reasonOf } from '../connection.ts'
import { howToGet } from '../model-list.ts'

type Shown = OllamaShow & { modelfile?: string }

export interface Derived {
  name: string
  /** What was asked for, capped at the trained length. */
  window: number
  /** False if an earlier run had made it. */
  isNew: boolean
  running: OllamaModel
}

/** `qwen3:8b` becomes `qwen3:8b-ctx32768`. The suffix of an earlier raise is replaced. */
export function derivedName(model: string, window: number): string {
  const [, base = model, tag = ''] = /^(.*):([^/:]+)$/.exec(model) ?? []
  const kept = tag.replace(/^latest$|(?:^|-)ctx\d+$/i, '')
  return `${base}:${kept}${kept && '-'}ctx${window}`
}

/** Without its comments, which name the model, and in order, since Ollama lists parameters in any. */
const recipeOf = (modelfile: string): string =>
  modelfile
    .replace(/^(?:#.*\n)+/, '')
    .split('\n')
    .sort()
    .join('\n')

const WINDOW_LINE = /^PARAMETER num_ctx .*\n/m

function isVariant(
  { modelfile: existing }: Shown,
  { modelfile: base }: Shown,
  window: number,
): boolean {
  if (typeof existing !== 'string' || typeof base !== 'string') return false
  return (
    recipeOf(existing) === recipeOf(`${base.replace(WINDOW_LINE, '')}PARAMETER num_ctx ${window}\n`)
  )
}

/** Ollama could not load a model, most likely for want of memory. */
export class LoadFailure extends GuardError {}

/** The model that variants are made from. */
export interface Base {
  model: string
  entry: OllamaModel
  shown: Shown
  trained: number | undefined
}

export class Deriver {
  private readonly connection: Connection

  constructor(connection: Connection) {
    this.connection = connection
  }

  async baseOf(model: string): Promise<Base> {
    const entry = await this.entryOf(model)
    const shown = await this.show(model)
    if (!shown) throw new GuardError(`Ollama cannot show ${model}.`, 'Check it with "ollama show".')
    return { model, entry, shown, trained: trainedWindowOf(shown) }
  }

  /** Unloads a variant, and removes it if this run made it. */
  async discard({ name: model, isNew }: Derived): Promise<void> {
    await this.api('generate', { model, keep_alive: 0, stream: false })
    if (isNew) await this.api('delete', { model }, 'DELETE')
  }

  async derive(
    { model, entry, shown, trained }: Base,
    asked: number,
    chosenName?: string,
  ): Promise<Derived> {
    const window = Math.min(asked, trained ?? asked)
    const name = chosenName ?? derivedName(entry.name ?? model, window)
    if (isCloudModel(name))
      throw new GuardError(`Ollama takes ${name} for a cloud model.`, 'Choose another --name.')

    const existing = await this.show(name)
    if (existing && !isVariant(existing, shown, window)) {
      throw new GuardError(
        `Ollama already has a different model named ${name}, which was left as it is.`,
        'Choose another name with --name. If it is a stale one from an earlier raise, "ollama rm" removes it.',
      )
    }
    if (!existing) await this.create(name, model, window)
    return { name, window, isNew: !existing, running: await this.load(name, entry, !existing) }
  }

  /** Deriving from a model that Ollama lacks would make it download one. */
  private async entryOf(model: string): Promise<OllamaModel> {
    const { client } = this.connection
    const server = await recogniseServer(client)
    if (server && server.kind !== ollama.name) {
      throw new GuardError(
        `${client.rootUrl} does not answer as Ollama does: it is ${server.kind}.`,
        `To raise the window there, ${howToRaise({ model, server: server.kind }, COMFORTABLE_WINDOW)}`,
      )
    }
    if (!server) {
      throw new GuardError(
        `${client.rootUrl} does not answer as Ollama does: ${reasonOf(await this.api('ps'))}.`,
        `Check --url and --api-key-env. To check the server, ${runOwn('doctor')}`,
      )
    }
    const entries = await listOllamaModels(client, 'tags')
    const entry = entries.find(({ name }) => isSameModel(name, model))
    if (isCloudModel(model, entry)) {
      throw new GuardError(
        `${model} is a cloud model, which already has its full window.`,
        'Use it as it is.',
      )
    }
    if (entry) return entry
    const names = entries.map(({ name }) => String(name))
    throw new GuardError(
      `Ollama at ${client.rootUrl} has no model named ${model}.`,
      howToGet(model, names, ollama.catalogue),
    )
  }

  /** Only a 404 shows that a name is free. */
  private async show(model: string): Promise<Shown | undefined> {
    const answer = await this.api('show', { model })
    if (answer.status === 404) return undefined
    if (answer.ok) return parseObject<Shown>(answer.text) ?? {}
    throw new GuardError(
      `Ollama cannot look up ${model}: ${reasonOf(answer)}.`,
      'Check the name, or choose another with --name.',
    )
  }

  private async create(model: string, from: string, window: number): Promise<void> {
    const answer = await this.api('create', {
      model,
      from,
      parameters: { num_ctx: window },
      stream: false,
    })
    if (answer.ok) return
    throw new GuardError(
      `Ollama did not make ${model}: ${reasonOf(answer)}.`,
      "Check Ollama's log, or choose another --name.",
    )
  }

  private async load(
    model: string,
    entry: OllamaModel,
    removeOnFailure: boolean,
  ): Promise<OllamaModel> {
    const answer = await withProgress(`Loading ${model}`, () =>
      this.api('generate', { model, stream: false }),
    )
    if (answer.ok) return (await loadOllamaModel(this.connection.client, model, entry)) ?? {}
    const removed = removeOnFailure && (await this.api('delete', { model }, 'DELETE')).ok
    throw new LoadFailure(
      `Ollama cannot load ${model}${removed ? ', so it was removed again' : ''}: ${reasonOf(answer)}.`,
      'If memory is short, try a smaller --window.',
    )
  }

  private api(path: string, body?: object, method?: string): Promise<Answer> {
    return this.connection.send(`${this.connection.client.rootUrl}/api/${path}`, body, method)
  }
}
