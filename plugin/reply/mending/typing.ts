/** Gives written values the types that their schema asks for. What has no such reading stays as it was written. */
import type { Schema } from '../../protocol/chat.ts'
import { isJsonObject, type JsonObject } from '../../protocol/json.ts'
import { parseLiteral } from '../text-calls/syntax/literals.ts'
import { type Entries, meaningOf, type Written } from '../text-calls/syntax/written.ts'
import { underSchemaKeys } from './keys.ts'
import { branchOf, choicesOf, itemsOf, kindsOf, requiredBy } from './schema.ts'
import { holdsFileText } from './synonyms.ts'

export interface TypedInput {
  input: JsonObject
  /** The required keys that were not given. */
  missing: string[]
}

const MAX_DEPTH = 100

function allows(kinds: Set<string>, written: Written): boolean {
  if (kinds.size === 0) return true
  if (written.kind === 'map') return kinds.has('object')
  if (written.kind === 'list') return kinds.has('array')
  if (written.kind !== 'word') return kinds.has('string')
  const value = meaningOf(written.text)
  if (value === null) return kinds.has('null')
  return kinds.has(typeof value) || (kinds.has('integer') && Number.isInteger(value))
}

/** Text as a value of another type, if the schema wants that type. */
function decoded(written: Written, kinds: Set<string>): Written | undefined {
  const isText = written.kind === 'string' || written.kind === 'raw'
  // Quotes make a string. Text between tags has none, and servers try the other types first.
  const mayStay = allows(kinds, written)
  const onlyText = kinds.size === 1 && kinds.has('string')
  if (!isText || onlyText || (mayStay && written.kind === 'string')) return undefined
  const literal = parseLiteral(written.text)
  if (!literal || literal.kind === 'string' || !allows(kinds, literal)) return undefined
  const losesDigits = /^[+-]?\d+$/.test(literal.text) && !Number.isSafeInteger(Number(literal.text))
  if (losesDigits) return undefined
  const couldBeText = literal.kind === 'word' && (kinds.size === 0 || literal.text === 'None')
  return mayStay && couldBeText ? undefined : literal
}

/** Whether an optional value was given only to say that there is none. */
function standsForNothing(written: Written, kinds: Set<string>): boolean {
  if (written.kind === 'list' || written.kind === 'map' || allows(kinds, written)) return false
  const text = written.text.trim()
  return text === '' || (meaningOf(text) === null && !kinds.has('null'))
}

/** Whether a server may have taken this for a value when it was text. A list of strings may as well be lines. */
function mayBeText(written: Written, key: string): boolean {
  if (written.kind === 'word') return meaningOf(written.text) !== null
  const mayBeLines = written.kind === 'list' && written.items.every(({ kind }) => kind === 'string')
  return holdsFileText(key) && written.text !== '' && !mayBeLines
}

class Typing {
  readonly missing: string[] = []
  private readonly root: Schema
  private depth = 0

  constructor(root: Schema) {
    this.root = root
  }

  object(entries: Entries, schema: Schema | undefined): JsonObject {
    const required = requiredBy(schema)
    const properties = schema?.properties ?? {}
    const others = isJsonObject(schema?.additionalProperties)
      ? schema.additionalProperties
      : undefined
    const keyed = underSchemaKeys(entries, schema, this.root)
    this.missing.push(...required.filter((key) => !keyed.has(key)))
    const typed: [string, unknown][] = []
    for (const [key, written] of keyed) {
      const property = Object.hasOwn(properties, key) ? properties[key] : others
      if (required.includes(key) || !standsForNothing(written, kindsOf(property, this.root)))
        typed.push([key, this.value(written, property, key)])
    }
    return Object.fromEntries(typed)
  }

  private value(given: Written, schema: Schema | undefined, key: string): unknown {
    // A schema of lists within lists that refers to itself would wrap a value for ever.
    if (this.depth > MAX_DEPTH) return given.text
    this.depth++
    const kinds = kindsOf(schema, this.root)
    const written = decoded(given, kinds) ?? given
    const value = allows(kinds, written)
      ? this.asWritten(written, schema, key)
      : this.converted(written, schema, key)
    this.depth--
    return value
  }

  private converted(written: Written, schema: Schema | undefined, key: string): unknown {
    const kinds = kindsOf(schema, this.root)
    if (kinds.has('string') && mayBeText(written, key)) return written.text
    const [only, another] = written.kind === 'list' ? written.items : []
    if (kinds.has('string') && only?.kind === 'string' && !another && !holdsFileText(key))
      return this.asWritten(only, schema, key)
    const items = itemsOf(schema, this.root)
    const isBrokenList = written.kind !== 'map' && /^\s*(?:\[|null$|None$|$)/.test(written.text)
    const itemKinds = kindsOf(items, this.root)
    const isOneItem = !isBrokenList && allows(itemKinds, decoded(written, itemKinds) ?? written)
    if (kinds.has('array') && isOneItem) return [this.value(written, items, key)]
    return this.asWritten(written, undefined, key)
  }

  private asWritten(written: Written, schema: Schema | undefined, key: string): unknown {
    if (written.kind === 'word') return meaningOf(written.text)
    if (written.kind === 'map')
      return this.object(written.entries, branchOf(schema, 'object', this.root))
    if (written.kind === 'list') {
      const items = itemsOf(schema, this.root)
      return written.items.map((item) => this.value(item, items, key))
    }
    const choices = choicesOf(schema, this.root)
    if (choices.length === 0 || choices.includes(written.text)) return written.text
    const wanted = written.text.trim().toLowerCase()
    const alike = choices.filter((choice) => String(choice).toLowerCase() === wanted)
    return alike.length === 1 ? alike[0] : written.text
  }
}

export function typedInput(entries: Entries, schema: Schema): TypedInput {
  const typing = new Typing(schema)
  const input = typing.object(entries, branchOf(schema, 'object', schema) ?? schema)
  return { input, missing: [...new Set(typing.missing)] }
}
