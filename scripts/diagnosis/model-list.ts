/** The names that a server lists, and the nearest to one that it lacks. */
import { parseObject } from '../../plugin/protocol/json.ts'
import type { Answer } from '../../plugin/servers/client.ts'
import { type Catalogue, listed } from '../../plugin/servers/server.ts'
import { forShell } from '../../plugin/text.ts'
import { clip } from '../shared/terminal.ts'

const NAMES_SHOWN = 8

export interface ListedModel {
  id: string
  /** llama.cpp's. */
  aliases?: string[]
}

/** Nothing, unless the answer is a list of models. Ollama with no models says `null`, and LM Studio answers 200 on any path. */
export function modelsIn({ ok, text }: Answer): ListedModel[] | undefined {
  const { data } = (ok && parseObject<{ data: ListedModel[] | null }>(text)) || {}
  if (data !== null && !Array.isArray(data)) return undefined
  return listed(data ?? []).filter(({ id }) => typeof id === 'string')
}

/** Without case, tag or publisher. */
const stemOf = (name: string): string => name.toLowerCase().replace(/^.*\//, '').replace(/:.*$/, '')

const untagged = (name: string): string => name.toLowerCase().replace(/:latest$/, '')

export const differOnlyInCase = (a: string, b: string): boolean => untagged(a) === untagged(b)

/** Those that differ only in case, or else those that differ only in tag or publisher. */
export function namesLike(model: string, names: string[]): string[] {
  const sameButCase = names.filter((name) => differOnlyInCase(name, model))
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

export function howToGet(model: string, names: string[], catalogue?: Catalogue): string {
  const near = namesLike(model, names)
  if (near.length) return `Use ${near.length > 1 ? 'one of: ' : ''}${someOf(near)}.`
  const pull = catalogue && `run: ${catalogue.pull(forShell(model, 'MODEL'))}`
  if (!names.length) return pull ? `It has no models yet; ${pull}` : 'Load a model on the server.'
  return `Use one of: ${someOf(names)}.${pull ? ` Or ${pull}` : ''}`
}
