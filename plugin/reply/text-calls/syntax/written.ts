/** A value as the model wrote it, before the schema has given it a type. */

export type Entries = Map<string, Written>

/**
 * A `string` was quoted, and `text` is its content. A `word` is a bare number, truth value or null.
 * `raw` text stood between tags and could be any type. For a list or map, `text` is its source.
 */
export type Written =
  | { kind: 'string' | 'word' | 'raw'; text: string }
  | { kind: 'list'; text: string; items: Written[] }
  | { kind: 'map'; text: string; entries: Entries }

export const mapOf = (entries: Entries = new Map()): Written => ({ kind: 'map', text: '', entries })

const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i

/** What a word of JSON or Python means. Nothing for any other text. */
export function meaningOf(word: string): number | boolean | null | undefined {
  if (NUMBER.test(word)) return Number.isFinite(Number(word)) ? Number(word) : undefined
  if (/^(?:true|false)$/i.test(word)) return word.toLowerCase() === 'true'
  return word === 'null' || word === 'None' ? null : undefined
}
