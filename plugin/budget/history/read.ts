/** Reads messages into items, by the forms of the host that wrote them. */
import { type HostForms, roleOf } from '../../profile.ts'
import {
  argumentsOfCall,
  type ContentPart,
  isSystem,
  type Message,
  nameOfCall,
  type ToolCall,
  textOf,
} from '../../protocol/chat.ts'
import { isJsonObject, parseObject } from '../../protocol/json.ts'
import { estimateMessage, estimateText, MESSAGE_OVERHEAD } from '../sizing/estimate.ts'
import { type Call, type Facts, type Item, isImage, type Kind, newItem } from './items.ts'
import { showsFailure } from './relevance.ts'
import { worthOfModelText, worthOfResult, worthOfUserText } from './worth.ts'

/** The name that the Agent Skills format gives a skill's file. */
const SKILL_FILE = /(?:^|[\\/])SKILL\.md$/

export interface Reading {
  forms: HostForms
  imageTokens: number
}

function readCall(call: ToolCall, forms: HostForms): Call {
  const [name, text] = [nameOfCall(call), argumentsOfCall(call)]
  const parsed = parseObject(text)
  const input = isJsonObject(parsed) ? parsed : {}
  const role = roleOf(forms, name)
  // A description is for the user, and changes nothing of what a call does.
  const asked = 'description' in input ? JSON.stringify({ ...input, description: '' }) : text
  return { name, role, input, key: `${name} ${asked}`, files: forms.fileUses?.(role, input) ?? [] }
}

function verdictOn(text: string, call: Call | undefined, forms: HostForms): Facts['verdict'] {
  if (forms.refusal?.test(text)) return 'refused'
  // Not every host gives a command's exit code.
  const ranCode = call?.role === 'shell' || call?.role === 'code'
  return forms.failure?.test(text) || (ranCode && showsFailure(text)) ? 'failed' : 'done'
}

function readResult(
  output: string,
  call: Call | undefined,
  forms: HostForms,
): Omit<Facts, 'position' | 'message'> {
  const read = call?.files.find((use) => use.action === 'read')
  const instructions = read && forms.instructionsInOutput?.exec(output)?.[0]
  const text = output.slice(0, output.length - (instructions?.length ?? 0))
  const verdict = verdictOn(text, call, forms)
  const file = verdict === 'done' ? read : undefined
  const isSkill =
    verdict === 'done' && (call?.role === 'skill' || SKILL_FILE.test(file?.path ?? ''))
  const worth = worthOfResult(call, verdict)
  return { kind: isSkill ? 'skill' : 'output', text, worth, call, verdict, file, instructions }
}

/** The parts of a user message, with each block that the host embedded as a part of its own. */
function partsOf({ content }: Message, { embedded }: HostForms): ContentPart[] {
  const parts = Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]
  const split = parts.flatMap((part) => {
    const pieces = embedded && part.text?.split(embedded).filter((piece) => piece.trim())
    if (!pieces || pieces.length < 2) return part
    return pieces.map((piece) => ({ ...part, text: piece.replace(/^\n+|\n$/g, '') }))
  })
  return split.length ? split : [{ type: 'text', text: '' }]
}

function readUserMessage(message: Message, position: number, reading: Reading): Item[] {
  const { forms, imageTokens } = reading
  const parts = partsOf(message, forms)
  const textKinds = parts.map((part) => (isImage(part) ? undefined : forms.kindOf(part.text ?? '')))
  const isFromTool = textKinds[0] === 'attachment' && !textKinds.includes('words')
  // A host may send a report's heading and its body as separate parts.
  const wordsKind = textKinds[0] === 'report' || textKinds[0] === 'summary' ? textKinds[0] : 'words'
  return parts.map((part, index) => {
    const text = part.text ?? ''
    const own = textKinds[index] ?? (isFromTool ? 'attachment' : 'image')
    const kind: Kind = own === 'words' ? wordsKind : own
    const path = kind === 'attachment' ? forms.attachedFile?.exec(text)?.[1] : undefined
    const file = path
      ? ({ path, action: 'read', firstLine: 1, isPartial: false } as const)
      : undefined
    const tokens = MESSAGE_OVERHEAD + (isImage(part) ? imageTokens : estimateText(text))
    return newItem(
      { kind, position, message, part, text, file, worth: worthOfUserText(kind) },
      tokens,
    )
  })
}

/** Appends the items of the messages from `start` on. */
export function readItems(
  items: Item[],
  messages: Message[],
  start: number,
  reading: Reading,
): void {
  const { forms, imageTokens } = reading
  const lost = new Set(
    items.flatMap(({ call, form }) => (call && form !== 'whole' ? call.key : [])),
  )
  let unanswered: ToolCall[] = []
  // Some servers give parallel calls one ID, so each result takes the first call that is left.
  const takeCall = ({ tool_call_id }: Message): ToolCall | undefined => {
    const index = unanswered.findIndex(({ id }) => id === tool_call_id)
    return index < 0 ? undefined : unanswered.splice(index, 1)[0]
  }

  for (const [position, message] of messages.entries()) {
    if (message.role === 'assistant') unanswered = [...(message.tool_calls ?? [])]
    const answered = message.role === 'tool' ? takeCall(message) : undefined
    if (position < start) continue
    if (message.role === 'user') {
      items.push(...readUserMessage(message, position, reading))
      continue
    }
    const text = textOf(message)
    const images = Array.isArray(message.content) ? message.content.filter(isImage).length : 0
    const add = (facts: Omit<Facts, 'position' | 'message'>): number =>
      items.push(
        newItem({ ...facts, position, message }, estimateMessage(message) + images * imageTokens),
      )
    if (message.role === 'assistant') {
      const kind = unanswered.length ? 'step' : 'answer'
      add({ kind, text, worth: worthOfModelText(text, kind) })
    } else if (message.role === 'tool') {
      const call = answered && readCall(answered, forms)
      add({ ...readResult(text, call, forms), isWantedAgain: call && lost.has(call.key) })
    } else add({ kind: isSystem(message) ? 'instructions' : 'report', text, worth: 'remark' })
  }
}
