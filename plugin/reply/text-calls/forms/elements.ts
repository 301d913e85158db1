/** `<K>V</K>`, nested for lists and objects: MiniMax M3. */
import type { Schema } from '../../../protocol/chat.ts'
import { branchOf, itemsOf, kindsOf } from '../../mending/schema.ts'
import { Cursor, Malformed, orMalformed } from '../syntax/cursor.ts'
import { seesClosing } from '../syntax/markers.ts'
import { readTag, TAG_PREFIX } from '../syntax/tags.ts'
import { mapOf, type Written } from '../syntax/written.ts'
import { type BodyForm, schemaOf } from './form.ts'
import { expectEndOfArguments, withoutTagPrefix } from './tagged-values.ts'

type Element = [name: string, text: string]

const MAX_DEPTH = 16

function readElement(cursor: Cursor): Element | undefined {
  cursor.skipSpace()
  // Where tags have the prefix, one without it is part of the value.
  const tagStart = cursor.sees(TAG_PREFIX) ? TAG_PREFIX : '<'
  const opening = seesClosing(cursor) ? undefined : readTag(cursor, () => true)
  if (!opening || opening.closing || opening.attributes) return undefined
  const start = cursor.at
  for (let open = 1; cursor.seek(tagStart); ) {
    const text = cursor.since(start)
    const tag = readTag(cursor, (name) => name === opening.name)
    if (!tag) cursor.at++
    else if (!tag.attributes.endsWith('/')) open += tag.closing ? -1 : 1
    if (open === 0) return [opening.name, withoutTagPrefix(text)]
  }
  return cursor.fail()
}

function readElements(cursor: Cursor): Element[] {
  const found: Element[] = []
  const next = (): Element | undefined => cursor.attempt(() => readElement(cursor))
  for (let element = next(); element; element = next()) found.push(element)
  return found
}

function asMap(found: Element[], schema: Schema | undefined, root: Schema, depth: number): Written {
  const entries = found.map(
    ([name, text]) => [name, nested(text, schema?.properties?.[name], root, depth + 1)] as const,
  )
  return mapOf(new Map(entries))
}

function nested(text: string, schema: Schema | undefined, root: Schema, depth: number): Written {
  const kinds = kindsOf(schema, root)
  const isStructure = kinds.has('array') || kinds.has('object')
  const mayNest = text.includes(TAG_PREFIX) || (isStructure && !kinds.has('string'))
  if (!mayNest || depth > MAX_DEPTH) return { kind: 'raw', text }
  const cursor = new Cursor(text.trim())
  const found = orMalformed(() => readElements(cursor))
  if (found instanceof Malformed || !cursor.done) return { kind: 'raw', text }
  const isList = isStructure ? kinds.has('array') : found.every(([name]) => name === 'item')
  if (!isList) return asMap(found, branchOf(schema, 'object', root), root, depth)
  const itemSchema = itemsOf(schema, root)
  const items = found.map(([, item]) => nested(item, itemSchema, root, depth + 1))
  return { kind: 'list', text, items }
}

export const elements: BodyForm = (cursor, head) => {
  const found = head.marked ? readElements(cursor) : []
  if (found.length === 0) return undefined
  expectEndOfArguments(cursor)
  const schema = schemaOf(head)
  return asMap(found, schema, schema, 0)
}
