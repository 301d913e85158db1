/** The names that a server lists, and the nearest to one that it lacks. */
import { parseObject } from '../../plugin/protocol/json.ts'
import type { Answer } from '../../plugin/servers/client.ts'
import { listed } from '../../plugin/servers/server.ts'
import { forShell } from '../../plugin/text.ts'
import { clip } from './terminal.ts'

const NAMES_SHOWN = 8

export interface ListedModel {
  id: string
  /** llama.cpp's. */
  aliases?: string[]
  meta?: { n_ctx_train?: number }
}

/** Nothing, unless the answer is a list of models. Ollama with no models says `null`, and LM Studio answers 200 on any path. */
export function modelsIn({ ok, text }: Answer): ListedModel[] | undefined {
  const { data } = (ok && parseObject<{ data: ListedModel[] | null }>(text)) || {}
  if (data !== null && !Array.isArray(data)) return undefined
  return listed(data ?? []).filter(({ id }) => typeof id === 'string')
}

/** Without case, tag or publisher. */
const stemOf = (name: string): string => name.toLowerCase().replace(/^.*\//, '').replace(/:.*$/, '')

/** Those that differ only in case, or else those that differ only in tag or publisher. */
export function namesLike(model: string, names: string[]): string[] {
  const untagged = (name: string): string => name.toLowerCase().replace(/:latest$/, '')
  const sameButCase = names.filter((name) => untagged(name) === untagged(model))
  return sameButCase.length ? sameButCase : names.filter((name) => stemOf(name) === stemOf(model))
}

export function someOf(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : ''
  return (
    names
      .slice(0, NAMES_SHOWN)
      .map((name) => clip(name, 100))
      .join(', ') + more
  )
}

export function howToGet(model: string, names: string[], isOllama: boolean): string {
  const near = namesLike(model, names)
  if (near.length) return `Use ${near.length > 1 ? 'one of: ' : ''}${someOf(near)}.`
  const pull = `run: ollama pull ${forShell(model, 'MODEL')}`
  if (!names.length)
    return isOllama ? `It has no models yet; ${pull}` : 'Load a model on the server.'
  return `Use one of: ${someOf(names)}.${isOllama ? ` Or ${pull}` : ''}`
}
