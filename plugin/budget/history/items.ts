/** A request's messages as a list of items, each of which the reductions may shorten or remove. */

import type { HostProfile, UserText } from '../../profile.ts'
import {
  type ContentPart,
  isSystem,
  type Message,
  nameOfCall,
  type ToolCall,
  textOf,
} from '../../protocol/chat.ts'
import { estimateMessage, estimateText, MESSAGE_OVERHEAD } from '../sizing/estimate.ts'

/** `step` is an assistant message with calls, `answer` one without. */
export type Kind = UserText | 'step' | 'answer' | 'output'

/**
 * whole: as the host sent it. edited: `replacement` stands for its text, and its reasoning is gone.
 * record: left out, with `replacement` as a line in a note. gone: left out.
 */
export type Form = 'whole' | 'edited' | 'record' | 'gone'

export interface Item {
  readonly kind: Kind
  /** The place of its message. The parts of a user message are separate items. */
  readonly position: number
  readonly message: Message
  readonly part?: ContentPart
  readonly text: string
  readonly tokens: number
  /** For output: the call that it answers. */
  readonly call?: ToolCall
  /** For output: the user's instructions at its end, which stay when the rest goes. */
  readonly instructions: string
  form: Form
  replacement: string
  /** Its tokens in its present form. */
  size: number
  /** The reduction that last changed it, for the log. */
  reduction?: string
}

/** An assistant message with calls, and what came back. */
export interface Step {
  call: Item
  outputs: Item[]
}

export const isImage = (part: ContentPart): boolean => typeof part.text !== 'string'

export const isShown = ({ form }: Item): boolean => form === 'whole' || form === 'edited'

export function setForm(item: Item, form: Form, replacement: string, reduction: string): void {
  if (item.form === form && item.replacement === replacement) return
  Object.assign(item, { form, replacement, reduction })
  const calls = item.kind === 'step' ? item.message.tool_calls : undefined
  item.size =
    form === 'edited'
      ? estimateMessage({
          role: item.message.role,
          content: replacement + item.instructions,
          tool_calls: calls,
        })
      : estimateText(replacement + item.instructions)
}

export interface Reading {
  profile: HostProfile
  imageTokens: number
}

/** Appends the items of the messages from `start` on. */
export function readItems(
  items: Item[],
  messages: Message[],
  start: number,
  { profile, imageTokens }: Reading,
): void {
  const add = (
    fields: Omit<Item, 'form' | 'replacement' | 'size' | 'instructions'>,
    instructions = '',
  ): void => {
    items.push({ ...fields, instructions, form: 'whole', replacement: '', size: fields.tokens })
  }
  let calls = items.findLast(({ kind }) => kind === 'step')?.message.tool_calls ?? []
  for (let position = start; position < messages.length; position++) {
    const message = messages[position] as Message
    const parts = Array.isArray(message.content) ? message.content : []
    if (message.role === 'user' && parts.length) {
      for (const part of parts) {
        const text = part.text ?? ''
        const tokens = MESSAGE_OVERHEAD + (isImage(part) ? imageTokens : estimateText(text))
        add({
          kind: isImage(part) ? 'attachment' : profile.kindOf(text),
          position,
          message,
          part,
          text,
          tokens,
        })
      }
      continue
    }
    const text = textOf(message)
    const whole = {
      position,
      message,
      text,
      tokens: estimateMessage(message) + parts.filter(isImage).length * imageTokens,
    }
    if (message.role === 'assistant') {
      calls = message.tool_calls ?? []
      add({ ...whole, kind: calls.length ? 'step' : 'answer' })
    } else if (message.role === 'tool') {
      const call = calls.find(({ id }) => id === message.tool_call_id)
      const tool = call && nameOfCall(call)
      const instructions =
        tool === 'read' ? (profile.instructionsInOutput?.exec(text)?.[0] ?? '') : ''
      const kind = tool === 'skill' ? 'skill' : 'output'
      add(
        { ...whole, kind, call, text: text.slice(0, text.length - instructions.length) },
        instructions,
      )
    } else add({ ...whole, kind: isSystem(message) ? 'instructions' : profile.kindOf(text) })
  }
}

export const latestSkillList = (items: Item[]): Item | undefined =>
  items.findLast(({ kind }) => kind === 'skills')

/** Oldest first. */
export function stepsOf(items: Item[]): Step[] {
  const steps: Step[] = []
  for (const item of items) {
    if (item.kind === 'step') steps.push({ call: item, outputs: [] })
    else if (item.message.role === 'tool') steps.at(-1)?.outputs.push(item)
  }
  return steps
}

export const shownSteps = (items: Item[]): Step[] =>
  stepsOf(items).filter(({ call }) => isShown(call))

/** What the model has not acted on yet: all that follows its last message, and that message. */
export function newestItems(items: Item[]): Item[] {
  const last = items.findLastIndex(({ message }) => message.role === 'assistant')
  return items.slice(Math.max(0, last))
}

/** The user's words since the model last ended a turn. */
export function currentWords(items: Item[]): Item[] {
  const lastWords = items.findLastIndex(({ kind }) => kind === 'words')
  const lastAnswer = items.findLastIndex(
    ({ kind }, index) => kind === 'answer' && index < lastWords,
  )
  return items.slice(lastAnswer + 1).filter(({ kind }) => kind === 'words')
}
