/** Fits a conversation for a summary, whether it comes as messages or quoted in one. */
import { argumentsOfCall, type Message, nameOfCall, textOf } from '../../protocol/chat.ts'
import { evict, trimRoutineRecords } from './evict.ts'
import { History } from './history.ts'
import { type Item, sizeOf } from './items.ts'
import { dropLeftovers } from './leftovers.ts'
import { clipOutputs } from './newest.ts'
import { readItems } from './read.ts'
import { renderItems } from './render.ts'
import { shrink } from './shrink.ts'

/** A summary replaces the stored history, so it gets to see as much as fits. */
export function shrinkForSummary(history: History, total: number): void {
  dropLeftovers(history)
  const room = total - history.fixedTokens
  const leftFor = (items: Item[]): number => total - history.tokens + sizeOf(items)
  clipOutputs(history.skills, room / 8, history, 'skill bodies')
  evict(history, { room, keep: 0.9, spare: 0 })
  if (history.tokens > total) evict(history, { room, keep: 0, spare: 0 })
  trimRoutineRecords(history, leftFor(history.routineRecords))
  shrink(history, 'modelMemory', (items) => Math.max(room / 3, leftFor(items)))
  shrink(history, 'userMemory', leftFor)
}

function entriesOf(message: Message): string[] {
  const speaker = { user: 'User', tool: 'Tool result' }[message.role] ?? 'Assistant'
  const text = textOf(message)
  const calls = (message.tool_calls ?? []).map(
    (call) => `[Assistant tool call]: ${nameOfCall(call)}(${argumentsOfCall(call)})`,
  )
  return text ? [`[${speaker}]: ${text}`, ...calls] : calls
}

/** The transcript within about `total` tokens, and the history that it shows. */
export function shrinkTranscript(
  transcript: string,
  total: number,
  { forms, window }: History,
): { text: string; history: History } {
  const items: Item[] = []
  const messages = forms.readTranscript?.(transcript) ?? [{ role: 'user', content: transcript }]
  readItems(items, messages, 0, { forms, imageTokens: 0 })
  // As for a title, no message is newer or more current than another.
  const history = new History(items, forms, window, 'title')
  shrinkForSummary(history, total)
  const skillList = items.findLast(({ kind }) => kind === 'skills')?.text ?? ''
  return { text: renderItems(items, skillList).messages.flatMap(entriesOf).join('\n'), history }
}
