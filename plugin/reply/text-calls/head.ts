/** Reads what comes before a call's body: the tool's name, in each family's way of giving it. */
import type { Head } from './forms/form.ts'
import type { Cursor } from './syntax/cursor.ts'
import { CALL_TAGS, seesNextCall } from './syntax/markers.ts'
import { labelOf, takeOpening } from './syntax/tags.ts'

const NAME = /[\p{L}\p{N}_.:/-]{0,128}/uy
const CALL_ID = /[\w-]{0,64}/y
const CHANNEL_WORDS = ['assistant', 'commentary', 'analysis']
/** What is left of a family's markup before the name, once a server has removed the markers. */
const NAME_PREFIXES = ['call:', 'functions.', 'function', '>>>']

/** The first characters of all that this file reads, other than tags and names. */
export const HEAD_INITIALS = [...CHANNEL_WORDS, ...NAME_PREFIXES, 'to='].map((word) =>
  word.charAt(0),
)

const MAX_HEADER_PARTS = 8

/** Skips Harmony's tags and the words that belong to them. Says whether there were any. */
function skipHeader(cursor: Cursor, words: string[]): boolean {
  const takePart = (): unknown => {
    cursor.skipSpace()
    return takeOpening(cursor, 'start', 'channel', 'constrain', 'message') ?? cursor.takeAny(words)
  }
  let parts = 0
  while (parts < MAX_HEADER_PARTS && cursor.attempt(takePart)) parts++
  return parts > 0
}

function readRecipient(cursor: Cursor, head: Head): Head | undefined {
  const hasChannel = skipHeader(cursor, CHANNEL_WORDS)
  cursor.skipSpace()
  if (!cursor.take('to=')) return undefined
  skipHeader(cursor, [])
  const hasNamespace = cursor.take('functions.')
  skipHeader(cursor, [])
  const name = cursor.takeWhile(NAME)
  const isTool = head.toolbox.find(name) || hasNamespace || (hasChannel && name !== 'user')
  if (!name || !isTool) return undefined
  skipHeader(cursor, [...CHANNEL_WORDS, 'json', 'code'])
  return { ...head, name, marked: true }
}

/** Glimmer names its recipient, and then writes a whole call with its own name. */
export function takeRecipientBeforeCall(cursor: Cursor, head: Head): boolean {
  return cursor.attempt(() => {
    if (!readRecipient(cursor, head)) return false
    cursor.skipSpace()
    return seesNextCall(cursor)
  })
}

function readCallTag(cursor: Cursor, head: Head): Head | undefined {
  const tag = takeOpening(cursor, ...CALL_TAGS)
  const name = tag && labelOf(tag)
  return name ? { ...head, name, marked: true } : undefined
}

function takeSeparator(cursor: Cursor): boolean {
  cursor.skipSpace()
  if (cursor.take('[CALL_ID]')) {
    cursor.takeWhile(CALL_ID)
    cursor.take('[ARGS]')
    return true
  }
  return cursor.take('[ARGS]') || !!takeOpening(cursor, 'tool_sep', 'tool_call_argument_begin')
}

/** With no markup, only an offered tool's exact name can begin a call. */
function seesOfferedName(cursor: Cursor, { toolbox }: Head): boolean {
  const takeName = (): boolean =>
    toolbox.names.some((name) =>
      cursor.attempt(() => cursor.take(name) && /^(?:[:.]\d+)?$/.test(cursor.takeWhile(NAME))),
    )
  return (
    cursor.lookAhead(takeName) ||
    cursor.lookAhead(() => cursor.takeAny(NAME_PREFIXES) !== undefined && takeName())
  )
}

function readName(cursor: Cursor, head: Head): Head | undefined {
  // DeepSeek V3 gives the call's type first, where V3.1 gives its name.
  const hasType = cursor.attempt(
    () => cursor.take('function') && takeSeparator(cursor) && !cursor.sees('{'),
  )
  if (!head.marked && !hasType && !seesOfferedName(cursor, head)) return undefined
  cursor.take('>>>')
  const written = cursor.takeWhile(NAME)
  if (!written) return undefined
  const untyped = written.replace(/^function/, '')
  const typeIsJoined = !head.toolbox.find(written) && head.toolbox.names.includes(untyped)
  const separated = cursor.attempt(() => takeSeparator(cursor))
  return {
    ...head,
    name: typeIsJoined ? untyped : written,
    marked: head.marked || hasType || typeIsJoined || separated,
  }
}

/** `head` with the name added, or as it is if no name comes first. */
export function readHead(cursor: Cursor, head: Head): Head {
  return (
    cursor.attempt(() => readCallTag(cursor, head)) ??
    cursor.attempt(() => readRecipient(cursor, head)) ??
    cursor.attempt(() => readName(cursor, head)) ??
    head
  )
}
