/** Turns items back into messages. Notes join a neighbouring message, since strict templates need roles to alternate. */

import type { HostForms } from '../../profile.ts'
import { type Message, REASONING_FIELDS, textOf } from '../../protocol/chat.ts'
import { withMoreContent } from '../../protocol/notes.ts'
import { estimateText } from '../sizing/estimate.ts'
import { type Item, isResult, isShown, type Kind, latestSkillList } from './items.ts'

const RECORDS_HEAD = '[Earlier steps, shortened to fit the context window:'
const INJECTED: Kind[] = ['instructions', 'context', 'skills']

/** Repeats go without a word of their own; a step or a turn is accounted for in a note. */
const needsNote = (item: Item): boolean =>
  !isShown(item) && (isResult(item) || item.worth !== 'routine') && item.kind !== 'instructions'

/** The words round the records of one run of removed items. */
function frameOf(removed: Item[]): [string, string] {
  const unlisted = removed.filter(({ form }) => form === 'gone').length
  const messages = `${unlisted} earlier message${unlisted === 1 ? '' : 's'}`
  if (unlisted < removed.length)
    return [`${RECORDS_HEAD}\n${unlisted ? `- ${messages}\n` : ''}`, ']']
  const isOneAnswer = unlisted === 1 && removed[0]?.kind === 'answer'
  return [isOneAnswer ? '[Answered.]' : `[Removed to fit the context window: ${messages}.]`, '']
}

function noteFor(removed: Item[]): string {
  const [head, tail] = frameOf(removed)
  const lines = removed.flatMap(({ form, replacement }) => (form === 'record' ? replacement : []))
  const instructions = removed.map((item) => item.instructions ?? '').join('')
  return head + lines.join('\n') + tail + instructions
}

/** An item that is shown, or a run of removed ones. */
type Entry = Item | Item[]

function withGaps(items: Item[]): Entry[] {
  const entries: Entry[] = []
  for (const item of items) {
    const last = entries.at(-1)
    if (isShown(item)) entries.push(item)
    else if (needsNote(item) && Array.isArray(last)) last.push(item)
    else if (needsNote(item)) entries.push([item])
  }
  return entries
}

export function estimateItems(items: Item[]): number {
  let tokens = 0
  for (const item of items) tokens += item.size
  for (const entry of withGaps(items))
    if (Array.isArray(entry)) tokens += estimateText(frameOf(entry).join('')) + 2
  return tokens
}

/** A small model answers the last thing that it read, so what the host injects goes before the user's words. */
function withWordsLast(items: Item[]): Item[] {
  const ordered: Item[] = []
  let waiting: Item[] = []
  for (const item of items) {
    const isUserRole = item.message.role === 'user' && item.kind !== 'recalled'
    if (isUserRole && !INJECTED.includes(item.kind)) waiting.push(item)
    else if (isUserRole) ordered.push(item)
    else {
      ordered.push(...waiting, item)
      waiting = []
    }
  }
  return [...ordered, ...waiting]
}

function messageOf(item: Item): Message {
  const { message, part, form, replacement, instructions = '' } = item
  if (part) {
    const shown = form === 'whole' ? part : { type: 'text', text: replacement }
    return { ...message, content: Array.isArray(message.content) ? [shown] : shown.text }
  }
  if (form === 'whole') return message
  const edited: Message = { ...message, content: replacement + instructions }
  // Thinking models reject a step whose reasoning field is missing, but accept an empty one.
  for (const field of REASONING_FIELDS) if (typeof edited[field] === 'string') edited[field] = ''
  return edited
}

const continues = (item: Item, previous: Entry | undefined): boolean =>
  Array.isArray(previous) || previous?.kind === 'recalled' || previous?.position === item.position

/** The host's prompt between two messages of the model may have gone as a repeat. */
function lostItsPrompt({ message, position }: Item, previous: Entry | undefined): boolean {
  if (!previous || Array.isArray(previous) || previous.position + 1 === position) return false
  return previous.kind === 'answer' && message.role === 'assistant'
}

export interface Standing {
  kind: Kind
  text: string
}

/** `skillList` replaces the text of the latest skill list. `standing` is what belongs in the system message. */
export function renderItems(
  items: Item[],
  skillList: string,
  asStanding?: HostForms['asStanding'],
): { standing: Standing[]; messages: Message[] } {
  const standing: Standing[] = []
  const messages: Message[] = []
  const latestList = latestSkillList(items)
  const add = (message: Message, joinsRoles: string[]): void => {
    const last = messages.at(-1)
    if (last && joinsRoles.includes(last.role))
      messages[messages.length - 1] = withMoreContent(last, message.content)
    else messages.push(message)
  }

  const hasWords = items.some(({ kind }) => kind === 'words')
  let previous: Entry | undefined
  for (const entry of withGaps(withWordsLast(items))) {
    if (Array.isArray(entry)) add({ role: 'user', content: noteFor(entry) }, ['user', 'tool'])
    else if (entry.kind === 'recalled') add(messageOf(entry), ['user', 'tool'])
    else {
      const isShorterList = entry === latestList && skillList !== entry.text
      const message = messageOf(
        isShorterList ? { ...entry, form: 'shortened', replacement: skillList } : entry,
      )
      const opens = !messages.length && INJECTED.includes(entry.kind) && hasWords
      if (opens && asStanding) {
        standing.push({ kind: entry.kind, text: asStanding(textOf(message)) })
        continue
      }
      if (lostItsPrompt(entry, previous)) messages.push({ role: 'user', content: '[Go on.]' })
      add(message, message.role === 'user' && continues(entry, previous) ? ['user'] : [])
    }
    previous = entry
  }
  return { standing, messages }
}
