/** Finds out whether the model is repeating a call that it read in a tool's output or the user's message. */
import { type ChatRequest, textOf } from '../../protocol/chat.ts'
import type { WrittenCall } from './call.ts'

/** What a read, a search, a diff or a quotation puts before a line. */
const MARGIN = /^(?:[ \t>+-]|(?:Line |[^\s:"<{]{1,200}[:-])?\d{1,9}[:|→\t -]){1,40}/gm
/** What changes when text is wrapped, indented or put inside a JSON string. */
const LAYOUT = /\\+[nrt]?|[\s"']+/g

const essenceOf = (text: string): string => text.replace(LAYOUT, '')

/** A margin cannot be told from a line's own start, so the text is compared both with and without it. */
const readingsOf = (text: string): [whole: string, trimmed: string] => [
  essenceOf(text),
  essenceOf(text.replace(MARGIN, '')),
]

export function isCopied(calls: WrittenCall[], { messages }: ChatRequest): boolean {
  const wanted = [...new Set(calls.map(({ source }) => source))].map(readingsOf)
  return messages.some((message) => {
    if (message.role !== 'tool' && message.role !== 'user') return false
    const [whole, trimmed] = readingsOf(textOf(message))
    return wanted.some((call) => whole.includes(call[0]) || trimmed.includes(call[1]))
  })
}
