/** Finds what the conversation has shown of a file, line by line. */
import { roleOf } from '../../profile.ts'
import {
  argumentsOfCall,
  type Message,
  nameOfCall,
  type ToolCall,
  textOf,
} from '../../protocol/chat.ts'
import { type JsonObject, parseObject } from '../../protocol/json.ts'
import type { Toolbox } from '../toolbox.ts'
import { means } from './synonyms.ts'

interface Lines {
  /** Matches a number at the start of a line, as this listing would write it. The first group holds its digits. */
  margin: RegExp
  /** The file's own lines, by number. */
  lines: Map<number, string>
  /** The model was shown them with numbers. */
  isNumbered: boolean
}

export interface Listing extends Lines {
  /** The arguments of the calls that came after it. */
  laterArguments(): string[]
}

/** An editor may have trimmed the spaces of an empty line. */
const MARGINS = [/^(\d+):(?: |$)/, /^ *(\d+)(?:\t| {2}|→|\| ?|$)/]
/** What a model puts before a line when it counts for itself. */
const ANY_MARGIN = /^ *(\d+)(?:: |:$|\t|→|\| )/
const MAX_HEADING_LINES = 4

const fileNameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? ''

function namesFile(heading: string, fileName: string): boolean {
  const spaced = ` ${heading} `.replace(/[\\/<>]|[,:] /g, ' ')
  return spaced.includes(` ${fileName} `)
}

/** A read that numbers lines also puts a heading above them that names the file. */
function numberedLines(text: string, fileName: string): Lines | undefined {
  const top = text.split('\n', MAX_HEADING_LINES + 1)
  const first = top.findIndex((line) => MARGINS.some((margin) => margin.test(line)))
  const margin = MARGINS.find((candidate) => candidate.test(top[first] ?? ''))
  if (!margin || !namesFile(top.slice(0, first).join(' '), fileName)) return undefined
  const lines = new Map<number, string>()
  for (const line of text.split(/\r?\n/).slice(first)) {
    const [prefix, digits] = margin.exec(line) ?? []
    const number = Number(digits)
    if (prefix === undefined || (lines.size > 0 && !lines.has(number - 1))) break
    lines.set(number, line.slice(prefix.length))
  }
  return { margin, lines, isNumbered: true }
}

/** The output of a read with no such heading is the file itself, and any numbers in it are its own. */
function plainLines(text: string, read: ToolCall, fileName: string): Lines | undefined {
  const input = Object.entries(parseObject<JsonObject>(argumentsOfCall(read)) ?? {})
  const [, path] = input.find(([key]) => means(key, 'file')) ?? []
  if (typeof path !== 'string' || fileNameOf(path) !== fileName) return undefined
  const [, offset] = input.find(([key]) => means(key, 'firstLine')) ?? []
  const first = Number(offset) || 1
  const lines = text.split(/\r?\n/).map((line, index) => [first + index, line] as const)
  return { margin: ANY_MARGIN, lines: new Map(lines), isNumbered: false }
}

function outputsIn(message: Message, { profile }: Toolbox): string[] {
  if (message.role === 'tool') return [textOf(message)]
  if (message.role !== 'user') return []
  const { content } = message
  const parts = Array.isArray(content) ? content.map(({ text = '' }) => text) : [textOf(message)]
  return parts.filter((text) => profile.kindOf(text) === 'attachment')
}

/** Newest first. */
export function listingsOf(path: string, toolbox: Toolbox): Listing[] {
  const { messages } = toolbox.request
  const fileName = fileNameOf(path)
  const listings: Listing[] = []
  let reads: ToolCall[] = []
  for (const [index, message] of messages.entries()) {
    if (message.tool_calls)
      reads = message.tool_calls.filter(
        (call) => roleOf(toolbox.profile, nameOfCall(call)) === 'read',
      )
    const read = reads.find(({ id }) => id === message.tool_call_id)
    const laterArguments = (): string[] =>
      messages.slice(index).flatMap(({ tool_calls }) => (tool_calls ?? []).map(argumentsOfCall))
    for (const text of outputsIn(message, toolbox)) {
      const lines = numberedLines(text, fileName) ?? (read && plainLines(text, read, fileName))
      if (lines) listings.push({ ...lines, laterArguments })
    }
  }
  return listings.reverse()
}
