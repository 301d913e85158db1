/** `call:F{K:<|"|>V<|"|>}`: Gemma 4, and FunctionGemma with `<escape>`. */
import { kindsOf } from '../../mending/schema.ts'
import type { Cursor } from '../syntax/cursor.ts'
import { type ReadValue, readBareKey, readList, readMap } from '../syntax/literals.ts'
import { readString } from '../syntax/strings.ts'
import { meaningOf, type Written } from '../syntax/written.ts'
import { type BodyForm, declares, type Head, schemaOf } from './form.ts'

const DELIMITERS = ['<|"|>', '<escape>']
const CALL_END = /["']?\}\s*<(?:tool_call\||end_function_call)>/
const LAST_KEY = /,([\w-]{1,80}):$/
const PLAIN = /[^,{}[\]<]*/y

function seesValueEnd(cursor: Cursor): boolean {
  cursor.skipSpace()
  return cursor.done || /[,}\]<]/.test(cursor.peek())
}

/** Raw text up to the closing delimiter. Where that is missing, the next key or the call's end stands in. */
function readDelimited(cursor: Cursor, delimiter: string, head: Head): string {
  const start = cursor.at
  const paired = cursor.seek(delimiter)
  const text = cursor.since(start)
  if (paired && cursor.take(delimiter) && cursor.lookAhead(() => seesValueEnd(cursor))) return text
  const nextKey = paired ? LAST_KEY.exec(text) : null
  const end = CALL_END.exec(text) ?? (declares(head, nextKey?.[1] ?? '') ? nextKey : null)
  if (!end || (!paired && cursor.ending === 'cut')) cursor.fail()
  cursor.at = start + end.index + (/^["']/.test(end[0]) ? 1 : 0)
  return text.slice(0, end.index)
}

/** Whether the comma at the cursor ends an argument that has no delimiters, or is part of it. */
function commaEndsArgument(cursor: Cursor, head: Head): boolean {
  cursor.take(',')
  const spaced = cursor.skipSpace() !== ''
  const key = readBareKey(cursor)
  if (!key || !cursor.take(':')) return false
  if (declares(head, key)) return true
  return spaced ? false : cursor.fail()
}

/** A number, or text whose delimiters the server has removed. */
function readUndelimited(cursor: Cursor, head: Head, isArgument: boolean): Written {
  const start = cursor.at
  const first = cursor.takeWhile(PLAIN).trim()
  if (meaningOf(first) !== undefined && !isArgument) return { kind: 'word', text: first }
  for (let open = 0; ; cursor.takeWhile(PLAIN)) {
    const text = cursor.since(start)
    // Only the opening delimiter was missing.
    if (cursor.takeAny(DELIMITERS)) return { kind: 'string', text }
    const next = cursor.peek() || cursor.fail()
    if (next === '{' || next === '[') open++
    else if (next === '}' || next === ']') open--
    const endsAtComma =
      next === ',' &&
      open === 0 &&
      (!isArgument || cursor.lookAhead(() => commaEndsArgument(cursor, head)))
    if (open < 0 || endsAtComma) {
      const isWord = meaningOf(text.trim()) !== undefined
      if (isWord) return { kind: 'word', text: text.trim() }
      return { kind: 'string', text: text.replace(/^ (?! )/, '') }
    }
    cursor.at++
  }
}

function valuesOf(head: Head): ReadValue {
  const schema = schemaOf(head)
  return function readValue(cursor, depth, key = ''): Written {
    const start = cursor.at
    cursor.skipSpace()
    const delimiter = cursor.takeAny(DELIMITERS)
    const text = delimiter ? readDelimited(cursor, delimiter, head) : readString(cursor, 'json')
    if (text !== undefined) return { kind: 'string', text }
    const kinds = depth === 1 ? kindsOf(schema.properties?.[key], schema) : undefined
    const isText = kinds?.size === 1 && kinds.has('string')
    if (!isText && cursor.sees('{')) return readMap(cursor, readValue, depth)
    if (!isText && cursor.sees('[')) return readList(cursor, readValue, depth)
    cursor.at = start
    return readUndelimited(cursor, head, kinds?.has('string') ?? false)
  }
}

function seesDelimitedValue(cursor: Cursor): boolean {
  cursor.take('{')
  const before = cursor.takeWhile(/[^<"'}\n]{0,200}/y)
  return before !== '' && cursor.takeAny(DELIMITERS) !== undefined
}

export const gemmaBraces: BodyForm = (cursor, head) => {
  cursor.skipSpace()
  if (!cursor.sees('{')) return undefined
  const isGemma =
    head.name?.startsWith('call:') || cursor.lookAhead(() => seesDelimitedValue(cursor))
  return isGemma ? readMap(cursor, valuesOf(head), 0) : undefined
}
