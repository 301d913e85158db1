/** What the key-and-value forms share: nothing in their values is escaped, so a value may hold their own tags. */
import type { Cursor } from '../syntax/cursor.ts'
import { CALL_TAGS, isWrapper, readMarker, seesClosing, seesNextCall } from '../syntax/markers.ts'
import { readTag, TAG_PREFIX } from '../syntax/tags.ts'
import { declares, type Head } from './form.ts'

export interface TagStyle<Key extends { name: string }> {
  keyTag: string
  valueTag: string
  /** Reads up to the start of a value. */
  readKey(cursor: Cursor): Key | undefined
}

export interface TaggedValue<Key> {
  key: Key
  text: string
  /** Its closing tag was there. */
  closed: boolean
}

const MAX_CLOSING_TAGS = 4

/** Whether nothing but closing tags stands before the next call, or the end of an uninterrupted reply. */
function endsTheCall(cursor: Cursor): boolean {
  for (let tags = 0; tags < MAX_CLOSING_TAGS && seesClosing(cursor); tags++) {
    readMarker(cursor)
    cursor.skipSpace()
  }
  return cursor.done ? cursor.ending !== 'cut' : seesNextCall(cursor)
}

function readValue<Key extends { name: string }>(
  cursor: Cursor,
  style: TagStyle<Key>,
  isAwaited: (key: string) => boolean,
): { text: string; closed: boolean } {
  const start = cursor.at
  const isCallTag = (name: string): boolean => CALL_TAGS.includes(name) || isWrapper(name)
  const matters = (name: string): boolean =>
    name === style.keyTag || name === style.valueTag || isCallTag(name)
  const structureFollows = (): boolean => {
    cursor.skipSpace()
    return cursor.done || seesClosing(cursor) || seesNextCall(cursor) || !!style.readKey(cursor)
  }
  /** The value quotes a call, so only a balanced closing tag can end it. */
  let quotesCall = false
  let openValues = 0
  while (cursor.seek('<')) {
    const tagStart = cursor.at
    const text = cursor.since(start)
    const tag = readTag(cursor, matters)
    if (!tag) cursor.at++
    else if (tag.closing && tag.name === style.valueTag) {
      if (openValues > 0) openValues--
      else if (cursor.lookAhead(structureFollows)) return { text, closed: true }
    } else if (quotesCall) {
      if (tag.name === style.valueTag && !tag.attributes.endsWith('/')) openValues++
    } else if (isCallTag(tag.name) && !tag.closing) quotesCall = true
    else {
      const tagEnd = cursor.at
      cursor.at = tagStart
      const key = cursor.lookAhead(() => style.readKey(cursor))
      const endsHere = key
        ? isAwaited(key.name)
        : isCallTag(tag.name) && cursor.lookAhead(() => endsTheCall(cursor))
      if (endsHere) return { text, closed: false }
      // Either a line of this value, or the next value with a tag lost: there are two readings.
      const lastWord = /[\w-]*$/.exec(text.slice(-80))?.[0] ?? ''
      if (key ? text.endsWith('\n') : tag.name === style.keyTag && isAwaited(lastWord))
        cursor.fail()
      cursor.at = tagEnd
    }
  }
  return cursor.fail()
}

/** Fails unless the arguments end here. With no closing tag, only a model that stopped by itself has finished. */
export function expectEndOfArguments(cursor: Cursor): void {
  cursor.skipSpace()
  if (cursor.done ? cursor.ending === 'cut' : !seesClosing(cursor) && !seesNextCall(cursor))
    cursor.fail()
}

export const withoutTagPrefix = (text: string): string =>
  text.endsWith(TAG_PREFIX) ? text.slice(0, -TAG_PREFIX.length) : text

export function readTaggedValues<Key extends { name: string }>(
  cursor: Cursor,
  head: Head,
  style: TagStyle<Key>,
): TaggedValue<Key>[] | undefined {
  const values = new Map<string, TaggedValue<Key>>()
  const nextKey = (): Key | undefined => {
    cursor.skipSpace()
    return cursor.attempt(() => style.readKey(cursor))
  }
  for (let key = nextKey(); key; key = nextKey()) {
    const { name } = key
    const isAwaited = (other: string): boolean =>
      other !== name && !values.has(other) && declares(head, other)
    const { text, closed } = readValue(cursor, style, isAwaited)
    if (values.has(name) && values.get(name)?.text !== text) cursor.fail()
    values.set(name, { key, text: withoutTagPrefix(text), closed })
  }
  if (values.size === 0) return undefined
  expectEndOfArguments(cursor)
  return [...values.values()]
}
