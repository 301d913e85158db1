/** One reading for every family's tags: `<a:b>`, `<|b|>`, `<｜DSML｜b name="c">`, `<b=c>`. */
import type { Cursor } from './cursor.ts'

export interface Tag {
  /** Without bars and namespace, and with `_` for DeepSeek's `▁`. */
  name: string
  namespace: string
  closing: boolean
  /** What stands between the name and the `>`. */
  attributes: string
}

/** MiniMax M3 puts this before every tag. */
export const TAG_PREFIX = ']<]minimax[>['

const BARS = /[|｜ ]{0,8}/y
const NAME = /[\p{L}\p{N}_▁:.-]{0,80}/uy
const ATTRIBUTES = /[^<>\n]{0,200}/y
const LABEL = /^\s*(?:name\s*)?=\s*(?:["']([^"']*)|([^"'=]+?)(?:\s+\w+=|\/?$))/

/** Gives up as soon as the name is not a wanted one, so that other text is not held. */
export function readTag(cursor: Cursor, wanted: (name: string) => boolean): Tag | undefined {
  return cursor.attempt(() => {
    cursor.take(TAG_PREFIX)
    if (!cursor.take('<')) return undefined
    const bars = cursor.takeWhile(BARS)
    if (bars && !bars.trim()) return undefined
    const slash = cursor.take('/')
    cursor.takeWhile(BARS)
    const isDsml = cursor.take('DSML')
    if (isDsml) cursor.takeWhile(BARS)
    const fullName = cursor.takeWhile(NAME).replaceAll('▁', '_')
    const colon = fullName.indexOf(':')
    const name = fullName.slice(colon + 1)
    if (!name || !wanted(name)) return undefined
    const attributes = cursor.takeWhile(ATTRIBUTES)
    if (!cursor.take('>')) return undefined
    // Gemma closes `<|a>` with `<a|>`.
    const closing = slash || (!bars && attributes === '|')
    const namespace = isDsml ? 'DSML' : fullName.slice(0, Math.max(colon, 0))
    return { name, namespace, closing, attributes }
  })
}

function takeTag(cursor: Cursor, names: readonly string[], closing: boolean): Tag | undefined {
  return cursor.attempt(() => {
    const tag = readTag(cursor, (name) => names.includes(name))
    return tag?.closing === closing ? tag : undefined
  })
}

export const takeOpening = (cursor: Cursor, ...names: string[]): Tag | undefined =>
  takeTag(cursor, names, false)

export const takeClosing = (cursor: Cursor, ...names: string[]): Tag | undefined =>
  takeTag(cursor, names, true)

/** The `c` of `<b=c>` or `<b name="c">`. */
export function labelOf({ attributes }: Tag): string | undefined {
  const [, quoted, bare] = LABEL.exec(attributes) ?? []
  return (quoted ?? bare)?.trim() || undefined
}
