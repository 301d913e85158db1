/** Turns items back into messages. Notes join a neighbouring message, since strict templates need roles to alternate. */
import type { ContentPart, Message } from '../../protocol/chat.ts'
import { estimateText, REASONING_FIELDS } from '../sizing/estimate.ts'
import { type Item, isShown, latestSkillList } from './items.ts'

const NOTE_HEAD =
  '[Removed to fit the context window. These steps are done; their output is no longer shown:'
const NOTE_TOKENS = estimateText(NOTE_HEAD) + 12

/** Repeats and output go without a word of their own; a step or a turn is accounted for in a note. */
const needsNote = (item: Item): boolean =>
  !isShown(item) && (['step', 'answer', 'words'].includes(item.kind) || item.instructions !== '')

export function estimateItems(items: Item[]): number {
  let tokens = 0
  let inNote = false
  for (const item of items) {
    tokens += item.size + (needsNote(item) && !inNote ? NOTE_TOKENS : 0)
    inNote = isShown(item) ? false : inNote || needsNote(item)
  }
  return tokens
}

function noteFor(removed: Item[]): string {
  const unlisted = removed.filter(({ form, kind }) => form === 'gone' && kind !== 'output').length
  const lines = removed
    .filter(({ form }) => form === 'record')
    .map(({ replacement }) => replacement)
  const instructions = removed.map((item) => item.instructions).join('')
  const messages = `${unlisted} earlier message${unlisted === 1 ? '' : 's'}`
  if (!lines.length) return `[Removed to fit the context window: ${messages}.]${instructions}`
  return `${[NOTE_HEAD, ...(unlisted ? [`- ${messages}`] : []), ...lines].join('\n')}]${instructions}`
}

const partsOf = (content: Message['content']): ContentPart[] =>
  Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]

function joined(message: Message, content: Message['content']): Message {
  const plain = typeof message.content === 'string' && typeof content === 'string'
  return {
    ...message,
    content: plain
      ? `${message.content}\n\n${content}`
      : [...partsOf(message.content), ...partsOf(content)],
  }
}

function messageOf(item: Item): Message {
  const { message, part, form, replacement, instructions } = item
  if (part)
    return { ...message, content: [form === 'whole' ? part : { type: 'text', text: replacement }] }
  if (form === 'whole') return message
  const edited: Message = { ...message, content: replacement + instructions }
  // Thinking models reject a step whose reasoning field is missing, but accept an empty one.
  for (const field of REASONING_FIELDS) if (typeof edited[field] === 'string') edited[field] = ''
  return edited
}

/** `skillList` replaces the text of the latest skill list. */
export function renderItems(items: Item[], skillList: string): Message[] {
  const messages: Message[] = []
  const latestList = latestSkillList(items)
  let removed: Item[] = []
  let position = -1
  const add = (message: Message, join: boolean): void => {
    const last = messages.at(-1)
    if (join && last) messages[messages.length - 1] = joined(last, message.content)
    else messages.push(message)
  }
  const addNote = (): void => {
    if (removed.length)
      add(
        { role: 'user', content: noteFor(removed) },
        ['user', 'tool'].includes(messages.at(-1)?.role ?? ''),
      )
    removed = []
  }

  for (const item of items) {
    if (!isShown(item)) {
      if (needsNote(item)) removed.push(item)
      continue
    }
    const afterNote = removed.length > 0
    addNote()
    const shortened = item === latestList && skillList !== item.text
    const message = messageOf(
      shortened ? { ...item, form: 'edited', replacement: skillList } : item,
    )
    const bothUser = message.role === 'user' && messages.at(-1)?.role === 'user'
    add(message, bothUser && (afterNote || item.position === position))
    position = item.position
  }
  addNote()
  return messages
}
