/** Reads one call, and finds where it ends even if it is broken. */
import type { Head } from './forms/form.ts'
import { readBody } from './forms/index.ts'
import { readHead } from './head.ts'
import { type Cursor, Malformed, orMalformed } from './syntax/cursor.ts'
import { seesClosing, seesNextCall, takeFenceOpening } from './syntax/markers.ts'
import type { Written } from './syntax/written.ts'

export interface WrittenCall {
  name?: string
  input: Written | Malformed
  /** The text by which a copy of the call is known. */
  source: string
  marked: boolean
}

const UP_TO_MARKUP = /[^<\n]*/y
const MAX_STRAY_TEXT = 200

/** Moves to the next marker, or else to the end. An empty line stops the search unless `acrossParagraphs`. */
function skipBrokenBody(cursor: Cursor, acrossParagraphs: boolean): void {
  let paragraphEnd: number | undefined
  for (cursor.takeWhile(UP_TO_MARKUP); !cursor.done; cursor.takeWhile(UP_TO_MARKUP)) {
    if (seesClosing(cursor)) return
    if (seesNextCall(cursor)) break
    if (cursor.sees('\n\n')) paragraphEnd ??= cursor.at
    if (paragraphEnd !== undefined && !acrossParagraphs) break
    cursor.at++
  }
  cursor.at = paragraphEnd ?? cursor.at
}

/** After an opening marker, tells a body that no form can read from prose that mentions the marker. */
function looksLikeBody(cursor: Cursor): boolean {
  cursor.skipSpace()
  if (cursor.ranOut || /[{[<]/.test(cursor.peek())) return true
  const line = cursor.takeWhile(UP_TO_MARKUP)
  cursor.skipSpace()
  return line.length < MAX_STRAY_TEXT && seesClosing(cursor)
}

/** DeepSeek V3 fences its arguments. */
function readFencedBody(cursor: Cursor, head: Head): Written | undefined {
  cursor.skipSpace()
  if (!head.marked || !takeFenceOpening(cursor)) return undefined
  cursor.skipSpace()
  const input = readBody(cursor, head)
  cursor.skipSpace()
  cursor.take('```')
  return input
}

export const readArguments = (cursor: Cursor, head: Head): Written | undefined =>
  readBody(cursor, head) ?? cursor.attempt(() => readFencedBody(cursor, head))

/** How sure the markup before a place makes it that a call is there, whatever the text looks like. */
export type Expectation = 'none' | 'likely' | 'certain'

export function readCall(
  cursor: Cursor,
  before: Head,
  expectation: Expectation,
): WrittenCall | undefined {
  const start = cursor.at
  cursor.ranOut = false
  const head = readHead(cursor, { ...before })
  const nameIsMarked = head.marked && !before.marked
  let input = orMalformed(() => readArguments(cursor, head))
  const isLikely = expectation === 'likely' || nameIsMarked
  if (
    !input &&
    (expectation === 'certain' || (isLikely && cursor.lookAhead(() => looksLikeBody(cursor))))
  )
    input = new Malformed(cursor.ranOut)
  if (!input) {
    cursor.at = start
    return undefined
  }
  if (input instanceof Malformed) {
    if (input.cut) cursor.at = cursor.text.length
    else skipBrokenBody(cursor, head.marked)
  }
  return { name: head.name, input, source: cursor.since(start), marked: head.marked }
}
