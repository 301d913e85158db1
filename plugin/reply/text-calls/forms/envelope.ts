/** `{"name": F, "arguments": {…}}`: Hermes, Llama, Mistral, Cohere and any model whose tags were removed. */
import { type Cursor, Malformed, orMalformed } from '../syntax/cursor.ts'
import { readJsonValue, readKey } from '../syntax/literals.ts'
import { type Entries, mapOf, type Written } from '../syntax/written.ts'
import type { BodyForm, Head } from './form.ts'

const NAME_KEYS = ['name', 'tool_name', 'tool', 'function']
const USUAL_INPUT_KEYS = ['arguments', 'parameters']
const INPUT_KEYS = [...USUAL_INPUT_KEYS, 'args', 'params', 'input', 'tool_input']
const IGNORED_KEYS = ['id', 'tool_call_id', 'call_id', 'type', 'index']
const KEYS = [...NAME_KEYS, ...INPUT_KEYS, ...IGNORED_KEYS]

interface Fields {
  input?: Written
  sawInputKey: boolean
  wentDown: boolean
  others: Entries
}

function seesEnvelopeKey(cursor: Cursor): boolean {
  return cursor.lookAhead(() => {
    cursor.skipSpace()
    cursor.takeAny(['"', "'"])
    return KEYS.some((key) => cursor.sees(key)) || cursor.ranOut
  })
}

/** False as soon as the object shows itself to be ordinary JSON. */
function readField(cursor: Cursor, head: Head, fields: Fields): boolean {
  if (!head.marked && !seesEnvelopeKey(cursor)) return false
  const key = readKey(cursor, ':') ?? cursor.fail()
  const named = head.name !== undefined
  cursor.skipSpace()
  if (!named && NAME_KEYS.includes(key)) {
    // OpenAI's own shape has the name and the arguments one level down.
    if (key === 'function' && !fields.wentDown && cursor.take('{')) {
      fields.wentDown = true
      return readFields(cursor, head, fields)
    }
    if (!cursor.sees('"') && !cursor.sees("'")) return false
    head.name = readJsonValue(cursor, 1).text
    return head.marked || head.toolbox.find(head.name) !== undefined
  }
  if (!fields.sawInputKey && (named || head.marked ? INPUT_KEYS : USUAL_INPUT_KEYS).includes(key)) {
    fields.sawInputKey = true
    fields.input = readJsonValue(cursor, 0)
    return true
  }
  const ignored = IGNORED_KEYS.includes(key)
  if (!head.marked && (!ignored || cursor.sees('{') || cursor.sees('['))) return false
  const value = readJsonValue(cursor, 1)
  if (!ignored) fields.others.set(key, value)
  return true
}

function takeCommaBeforeField(cursor: Cursor): boolean {
  cursor.skipSpace()
  if (!cursor.take(',')) return false
  cursor.skipSpace()
  return !cursor.sees('{') && !cursor.sees('}')
}

function readFields(cursor: Cursor, head: Head, fields: Fields): boolean {
  do {
    if (!readField(cursor, head, fields)) return false
  } while (cursor.attempt(() => takeCommaBeforeField(cursor)))
  cursor.skipSpace()
  // Once the arguments are whole, the envelope's own brace is not needed.
  return cursor.take('}') || fields.input !== undefined || cursor.fail()
}

function inputOf({ input, others }: Fields, cursor: Cursor, head: Head): Written {
  if (head.name === undefined) cursor.fail()
  if (input) return others.size === 0 ? input : cursor.fail()
  return head.marked ? mapOf(others) : cursor.fail()
}

export const envelope: BodyForm = (cursor, head) => {
  if (!cursor.take('{')) return undefined
  const fields: Fields = { sawInputKey: false, wentDown: false, others: new Map() }
  const input = orMalformed(() =>
    readFields(cursor, head, fields) ? inputOf(fields, cursor, head) : undefined,
  )
  if (!(input instanceof Malformed)) return input
  if (head.marked || (head.name !== undefined && fields.sawInputKey)) throw input
  return undefined
}
