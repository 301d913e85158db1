/** The markup around calls and thoughts. It says that a call is near, not which form it has. */
import type { Cursor } from './cursor.ts'
import { readTag, takeOpening } from './tags.ts'

/** A `hint` may open a call, but is also found in ordinary text. */
export type Marker = { kind: 'opening' | 'hint' | 'closing'; namespace?: string }

const WRAPPERS = new Set([
  'tool_call',
  'tool_calls',
  'toolcall',
  'function_call',
  'function_calls',
  'tool_call_begin',
  'tool_calls_begin',
  'tool_call_start',
  'tool_calls_section_begin',
  'tool_call_section_begin',
  'start_function_call',
  'start_action',
  'python_tag',
  'python_start',
])

/** Tags that end a call or a turn without a slash. */
const ENDS = new Set([
  'tool_call_end',
  'tool_calls_end',
  'tool_calls_section_end',
  'tool_call_section_end',
  'end_function_call',
  'start_function_response',
  'tool_response',
  'end_action',
  'python_end',
  'call',
  'eom',
  'eom_id',
  'eot',
  'eot_id',
  'im_end',
  'end_of_sentence',
  'end_of_text',
  'endoftext',
])

/** Tags that carry a tool's name. */
export const CALL_TAGS = ['function', 'invoke']

function isMarkerName(written: string): boolean {
  const name = written.toLowerCase()
  return WRAPPERS.has(name) || ENDS.has(name) || CALL_TAGS.includes(name) || name === 'tools'
}

function readMarkerTag(cursor: Cursor): Marker | undefined {
  const tag = readTag(cursor, isMarkerName)
  if (!tag || /[^\s|｜]/.test(tag.attributes)) return undefined
  const name = tag.name.toLowerCase()
  if (tag.closing || ENDS.has(name)) return { kind: 'closing' }
  if (WRAPPERS.has(name)) return { kind: 'opening', namespace: tag.namespace }
  return name === 'tools' ? { kind: 'hint' } : undefined
}

function takeListKey(cursor: Cursor): boolean {
  if (!cursor.take('{')) return false
  cursor.skipSpace()
  return cursor.takeAny(['"tool_calls":', '"tool_call":']) !== undefined
}

/** The first letters of the markers that are words. */
export const MARKER_INITIALS = ['f', 'A']

export function readMarker(cursor: Cursor): Marker | undefined {
  if (cursor.take('[TOOL_CALLS]')) return { kind: 'opening' }
  if (cursor.sees('functools[') && cursor.take('functools')) return { kind: 'hint' }
  if (cursor.take('Action:') || cursor.attempt(() => takeListKey(cursor))) return { kind: 'hint' }
  return cursor.attempt(() => readMarkerTag(cursor))
}

export const seesClosing = (cursor: Cursor): boolean =>
  cursor.lookAhead(() => readMarker(cursor))?.kind === 'closing'

export const seesNextCall = (cursor: Cursor): boolean =>
  cursor.lookAhead(() => readMarker(cursor)?.kind === 'opening') ||
  cursor.lookAhead(() => takeOpening(cursor, ...CALL_TAGS) !== undefined)

export const isWrapper = (name: string): boolean => WRAPPERS.has(name)

const FENCE_LANGUAGE = /[\w-]{0,20}/y

export function takeFenceOpening(cursor: Cursor): boolean {
  if (!cursor.take('```')) return false
  cursor.takeWhile(FENCE_LANGUAGE)
  return true
}

const THOUGHTS = {
  '<think>': '</think>',
  '<thinking>': '</thinking>',
  '<seed:think>': '</seed:think>',
  '<mm:think>': '</mm:think>',
  '[THINK]': '[/THINK]',
  '<|START_THINKING|>': '<|END_THINKING|>',
  '<|channel>thought': '<channel|>',
}
const THOUGHT_STARTS = [
  ...Object.keys(THOUGHTS),
  '<|channel|>analysis<|message|>',
  '<|start|>assistant<|channel|>analysis<|message|>',
]
const THOUGHT_ENDS = Object.values(THOUGHTS)

export const takeThoughtStart = (cursor: Cursor): string | undefined =>
  cursor.takeAny(THOUGHT_STARTS)

/** A template may open the thought itself, so most ends count without a start. Harmony's ends any message. */
export function takeThoughtEnd(cursor: Cursor, thinking: boolean): string | undefined {
  return cursor.takeAny(THOUGHT_ENDS) ?? (thinking ? cursor.takeAny(['<|end|>']) : undefined)
}
