/** A request's messages as a list of items, each of which the reductions may shorten or remove. */
import type { FileUse, ToolRole, UserText } from '../../profile.ts'
import type { ContentPart, Message } from '../../protocol/chat.ts'
import type { JsonObject } from '../../protocol/json.ts'
import { estimateMessage, estimateText, sum } from '../sizing/estimate.ts'

/**
 * `step` is an assistant message with calls, `answer` one without. An `image` is one that the user attached.
 * A `recalled` item is ours: the text of a file, put back because the model was about to change it unseen.
 */
export type Kind = UserText | 'step' | 'answer' | 'output' | 'image' | 'recalled'

/**
 * whole: as the host sent it. shortened: `replacement` stands for its text, and its reasoning is gone.
 * noted: `replacement` only says what it was. record: left out, with `replacement` as a line in a note. gone: left out.
 */
export type Form = 'whole' | 'shortened' | 'noted' | 'record' | 'gone'

/**
 * How long an item is kept, from least to longest. routine: it can be fetched again. remark: what the model said,
 * changed or was told. finding: what it found out. standing: what it is working from now. user: what the user said or decided.
 */
export const WORTHS = ['routine', 'remark', 'finding', 'standing', 'user'] as const
export type Worth = (typeof WORTHS)[number]

export interface Call {
  name: string
  role: ToolRole | undefined
  input: JsonObject
  /** The same for calls that ask for the same thing. */
  key: string
  files: FileUse[]
}

/** What never changes in an item. */
export interface Facts {
  kind: Kind
  /** The place of its message. The parts of a user message are separate items. */
  position: number
  message: Message
  part?: ContentPart
  text: string
  worth: Worth
  /** For a result: the call that it answers, and how that went. */
  call?: Call
  verdict?: 'done' | 'failed' | 'refused'
  /** The file whose text it holds. */
  file?: Extract<FileUse, { action: 'read' }>
  /** For a result: the user's instructions at its end, which stay when the rest goes. */
  instructions?: string
  /** The model had lost this and asked for it again. */
  isWantedAgain?: boolean
  /** For a recalled file: the text that the model meant to replace. */
  sought?: string
}

export interface Item extends Readonly<Facts> {
  /** Its tokens as the host sent it, and in its present form. */
  tokens: number
  size: number
  form: Form
  replacement: string
  /** The server's tokens for each estimated one, if the server was asked. */
  density?: number
  /** Some of what made it worth keeping is missing. */
  isCut?: boolean
  /** The deferred tools that the model asked for after seeing it. */
  loads?: string[]
  /** The reduction that last changed it, for the log. */
  reduction?: string
}

/** An assistant message with calls, and what came back. */
export interface Step {
  call: Item
  results: Item[]
}

export const newItem = (facts: Facts, tokens: number): Item => ({
  ...facts,
  tokens,
  size: tokens,
  form: 'whole',
  replacement: '',
})

export const isImage = (part: ContentPart): boolean => typeof part.text !== 'string'

/** It stands in the request as a message or a part of one. */
export const isShown = ({ form }: Item): boolean => form !== 'record' && form !== 'gone'

/** The model can read some of its text. */
export const isReadable = ({ form }: Item): boolean => form === 'whole' || form === 'shortened'

export const isOutput = ({ kind }: Item): boolean =>
  kind === 'output' || kind === 'attachment' || kind === 'recalled'

export const isResult = ({ message }: Item): boolean => message.role === 'tool'

export const shownText = (item: Item): string =>
  item.form === 'whole' ? item.text : item.replacement

export const sizeOf = (items: Iterable<Item>): number => sum([...items], ({ size }) => size)

export const sizeOfStep = ({ call, results }: Step): number => call.size + sizeOf(results)

export function setForm(item: Item, form: Form, replacement: string, reduction: string): void {
  if (item.form === form && item.replacement === replacement) return
  Object.assign(item, { form, replacement, reduction })
  const { role, tool_calls } = item.message
  const content = replacement + (item.instructions ?? '')
  const estimate = isShown(item)
    ? estimateMessage({ role, content, tool_calls })
    : estimateText(content && `${content}\n`)
  item.size = Math.ceil(estimate * (item.density ?? 1))
}

export const latestSkillList = (items: Item[]): Item | undefined =>
  items.findLast(({ kind }) => kind === 'skills')

/** Oldest first. */
export function stepsOf(items: Item[]): Step[] {
  const steps: Step[] = []
  for (const item of items) {
    if (item.kind === 'step') steps.push({ call: item, results: [] })
    else if (isResult(item)) steps.at(-1)?.results.push(item)
  }
  return steps
}
