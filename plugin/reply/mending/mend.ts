/** Mends a call that the server parsed. Only what has one reading is changed, and no value is invented or completed. */
import { isDeepStrictEqual } from 'node:util'
import { roleOf } from '../../profile.ts'
import { isJsonObject, type JsonObject, parseObject } from '../../protocol/json.ts'
import { readArguments } from '../text-calls/call.ts'
import { readGroup } from '../text-calls/group.ts'
import { Cursor, Malformed, orMalformed } from '../text-calls/syntax/cursor.ts'
import { readJsonValue } from '../text-calls/syntax/literals.ts'
import { readMarker } from '../text-calls/syntax/markers.ts'
import { mapOf, type Written } from '../text-calls/syntax/written.ts'
import type { CallFault, OfferedTool, RawCall, Toolbox } from '../toolbox.ts'
import { unknownTool } from './faults.ts'
import { withoutCopiedNumbers, writesListing } from './line-numbers.ts'
import { validityOf } from './schema.ts'
import { inputFor } from './settle.ts'

export type Mending = { call: RawCall; mended: boolean } | { fault: CallFault }

/** The call in text that should have been only a name or only arguments, if it is the whole of that text. */
function callWithin(
  text: string,
  toolbox: Toolbox,
): { name?: string; input: Written | Malformed } | undefined {
  const cursor = new Cursor(`<tool_call>${text.trim()}`)
  const calls = readGroup(cursor, toolbox)?.calls
  return calls?.length === 1 && cursor.done ? calls[0] : undefined
}

function onlyClosingsFollow(cursor: Cursor): boolean {
  do cursor.skipSpace()
  while (
    cursor.takeAny(['}', ']', ',', ';']) ||
    cursor.attempt(() => readMarker(cursor)?.kind === 'closing')
  )
  return cursor.done
}

function writtenArguments(
  text: string,
  { name }: OfferedTool,
  toolbox: Toolbox,
): Written | Malformed {
  // With no bracket to close, only a closing quote shows that Python's keywords are whole.
  const isKeywords = /^\s*\w+\s*=/.test(text) && /["']$/.test(text.trimEnd())
  const cursor = new Cursor(isKeywords ? `(${text})` : text.trim())
  if (cursor.done) return mapOf()
  const inner = /^\s*<[^>]*(?:call|function|invoke)/.test(text)
    ? callWithin(text, toolbox)
    : undefined
  if (inner)
    return toolbox.find(inner.name ?? name)?.name === name ? inner.input : new Malformed(false)
  return orMalformed(() => {
    const input = readArguments(cursor, { toolbox, name, marked: true }) ?? readJsonValue(cursor, 0)
    return onlyClosingsFollow(cursor) ? input : new Malformed(false)
  })
}

/** A server that fails to split a call leaves all of it in the name. */
function callInName(call: RawCall, toolbox: Toolbox): ReturnType<typeof callWithin> {
  const hasArguments = !/^\s*(?:\{\s*\})?\s*$/.test(call.arguments)
  if (hasArguments || !/[{(]|<(?:arg_|parameter)/.test(call.name)) return undefined
  return callWithin(call.name, toolbox)
}

/** `input` is the very object given if there is nothing to mend, or no way to make it valid. */
function mendInput(
  tool: OfferedTool,
  written: Written | Malformed,
  given: JsonObject | undefined,
): { input: JsonObject } | { fault: CallFault } {
  const typed = inputFor(tool, written)
  if (!given) return typed
  // The validator is loaded only past this line, which a healthy call does not reach.
  if ('input' in typed && isDeepStrictEqual(typed.input, given)) return { input: given }
  if (written instanceof Malformed || validityOf(given, tool.schema).verdict === 'valid')
    return { input: given }
  const staysInvalid =
    'input' in typed && validityOf(typed.input, tool.schema).verdict === 'invalid'
  return staysInvalid ? { input: given } : typed
}

function withoutStrays(tool: string, input: JsonObject, { profile }: Toolbox): JsonObject {
  const strays = profile.strayKeys?.(roleOf(profile, tool), input) ?? []
  if (!strays.length) return input
  return Object.fromEntries(Object.entries(input).filter(([key]) => !strays.includes(key)))
}

export function mendCall(call: RawCall, toolbox: Toolbox): Mending {
  const inName = callInName(call, toolbox)
  const tool = toolbox.find(inName?.name ?? call.name)
  if (!tool) return { fault: unknownTool(inName?.name ?? call.name, toolbox.names) }
  const parsed = inName ? undefined : parseObject(call.arguments)
  const given = isJsonObject(parsed) ? parsed : undefined
  const written = inName?.input ?? writtenArguments(call.arguments, tool, toolbox)
  const result = mendInput(tool, written, given)
  if ('fault' in result) return result
  if (writesListing(tool.name, result.input, toolbox)) {
    const detail = `The text for "${tool.name}" holds line numbers from a read, which are not the file's own.`
    return { fault: { kind: 'unreadable arguments', tool: tool.name, detail } }
  }
  const tidied = withoutStrays(tool.name, result.input, toolbox)
  const input = withoutCopiedNumbers(tool.name, tidied, toolbox) ?? tidied
  const text = input === given ? call.arguments : JSON.stringify(input)
  // Many servers send no text for no arguments, which is no fault of theirs.
  const mended = tool.name !== call.name || text !== (call.arguments || '{}')
  return { call: { name: tool.name, arguments: text }, mended }
}
