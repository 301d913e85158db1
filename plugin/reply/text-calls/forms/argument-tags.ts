/** `<arg_key>K</arg_key><arg_value>V</arg_value>`: GLM, which may leave out any one of the four tags. */
import type { Cursor } from '../syntax/cursor.ts'
import { readBareKey } from '../syntax/literals.ts'
import { takeClosing, takeOpening } from '../syntax/tags.ts'
import { type Entries, mapOf } from '../syntax/written.ts'
import type { BodyForm } from './form.ts'
import { readTaggedValues } from './tagged-values.ts'

const TAGGED_KEY = /[^<\n]{0,80}/y

function takeAfterSpace(cursor: Cursor, take: typeof takeOpening, name: string): boolean {
  return cursor.attempt(() => {
    cursor.skipSpace()
    return take(cursor, name) !== undefined
  })
}

function readKey(cursor: Cursor): { name: string; opened: boolean } | undefined {
  const tagged = takeOpening(cursor, 'arg_key')
  cursor.skipSpace()
  const name = tagged ? cursor.takeWhile(TAGGED_KEY).trimEnd() : readBareKey(cursor)
  if (!name) return undefined
  const keyClosed = takeAfterSpace(cursor, takeClosing, 'arg_key')
  const opened = takeAfterSpace(cursor, takeOpening, 'arg_value')
  return keyClosed || opened ? { name, opened } : undefined
}

export const argumentTags: BodyForm = (cursor, head) => {
  if (!head.marked && !cursor.lookAhead(() => takeAfterSpace(cursor, takeOpening, 'arg_key')))
    return undefined
  const style = { keyTag: 'arg_key', valueTag: 'arg_value', readKey }
  const values = readTaggedValues(cursor, head, style)
  if (!values) return undefined
  const entries: Entries = new Map()
  for (const { key, text, closed } of values) {
    // The newline that would have stood outside a missing tag is not part of the value.
    const begun = key.opened ? text : text.replace(/^\n/, '')
    entries.set(key.name, { kind: 'raw', text: closed ? begun : begun.replace(/\n$/, '') })
  }
  return mapOf(entries)
}
