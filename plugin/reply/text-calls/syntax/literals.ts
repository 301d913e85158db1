/**
 * JSON and Python literals. Only slips with one reading pass: other quotes, bare keys, a last comma.
 * A repair library would also close what was cut and drop backslashes, and so change the call.
 */
import { Cursor, Malformed, orMalformed } from './cursor.ts'
import { seesClosing } from './markers.ts'
import { type Language, readString } from './strings.ts'
import { type Entries, meaningOf, type Written } from './written.ts'

/** `depth` is 0 for the arguments as a whole. A list's items have no `key`. */
export type ReadValue = (cursor: Cursor, depth: number, key?: string) => Written

const MAX_DEPTH = 64
const BARE_KEY = /[\p{L}\p{N}_$.-]{0,80}/uy
const WORD = /[\w.+-]*/y

export const readBareKey = (cursor: Cursor): string => cursor.takeWhile(BARE_KEY)

/** Reads a key and its separator. */
export function readKey(cursor: Cursor, separator: string): string | undefined {
  cursor.skipSpace()
  const key = readString(cursor, 'json') ?? (readBareKey(cursor) || undefined)
  cursor.skipSpace()
  return key !== undefined && cursor.take(separator) ? key : undefined
}

/** Reads from an opening bracket to `close`, with commas between the items. */
function readItems(cursor: Cursor, close: string, depth: number, readItem: () => void): void {
  if (depth > MAX_DEPTH) cursor.fail()
  cursor.at++
  cursor.skipSpace()
  while (!cursor.take(close)) {
    readItem()
    cursor.skipSpace()
    // The model's own closing marker shows that only the last bracket is missing.
    if (depth === 0 && seesClosing(cursor)) return
    if (!cursor.take(',') && !cursor.sees(close)) cursor.fail()
    cursor.skipSpace()
  }
}

/** Reads `{key: value}`, or a Python call's `(key=value)`. */
export function readMap(cursor: Cursor, readValue: ReadValue, depth: number): Written {
  const start = cursor.at
  const [separator, close] = cursor.sees('(') ? ['=', ')'] : [':', '}']
  const entries: Entries = new Map()
  readItems(cursor, close, depth, () => {
    const key = readKey(cursor, separator) ?? cursor.fail()
    entries.set(key, readValue(cursor, depth + 1, key))
  })
  return { kind: 'map', text: cursor.since(start), entries }
}

/** Reads `[item]`, or a tuple. */
export function readList(cursor: Cursor, readValue: ReadValue, depth: number): Written {
  const start = cursor.at
  const items: Written[] = []
  const close = cursor.sees('(') ? ')' : ']'
  readItems(cursor, close, depth, () => items.push(readValue(cursor, depth + 1)))
  return { kind: 'list', text: cursor.since(start), items }
}

function literalsOf(language: Language): ReadValue {
  return function readValue(cursor, depth): Written {
    cursor.skipSpace()
    if (cursor.sees('{')) return readMap(cursor, readValue, depth)
    if (cursor.sees('[') || cursor.sees('(')) return readList(cursor, readValue, depth)
    const text = readString(cursor, language)
    if (text !== undefined) return { kind: 'string', text }
    const word = cursor.takeWhile(WORD)
    return meaningOf(word) === undefined ? cursor.fail() : { kind: 'word', text: word }
  }
}

export const readJsonValue = literalsOf('json')
export const readPythonValue = literalsOf('python')

/** The one literal that is the whole of `text`, if it is one. */
export function parseLiteral(text: string): Written | undefined {
  const cursor = new Cursor(text.trim())
  const value = orMalformed(() => readJsonValue(cursor, 1))
  return value instanceof Malformed || !cursor.done ? undefined : value
}
