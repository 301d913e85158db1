/** Decides whether calls in the text are being made: they must end the reply, and nothing around them may quote them. */
import { roleOf, type ToolRole } from '../../profile.ts'
import { textOf } from '../../protocol/chat.ts'
import type { Toolbox } from '../toolbox.ts'
import type { WrittenCall } from './call.ts'
import { isCopied } from './copies.ts'
import { type Group, readGroup } from './group.ts'
import { asksToSeeCall, commentsOnCall, LeadIn } from './intent.ts'
import { type Cursor, Malformed } from './syntax/cursor.ts'
import { readMarker, takeThoughtEnd } from './syntax/markers.ts'

export interface Setting {
  toolbox: Toolbox
  leadIn(): LeadIn
  thinking: boolean
  /** The answer has quoted a call already, so it is probably an explanation. */
  hasQuoted: boolean
}

export type Passage =
  /** `text` is what stood between and after the calls, to be shown. */
  | { kind: 'calls'; calls: WrittenCall[]; text: string }
  /** All up to `end` is to be shown. A `mention` is markup with no call in it. */
  | { kind: 'quote' | 'mention'; end: number }

/** These have other uses too, so they count only as the reply's last word. */
const TURN_ENDS = ['<|end|>', '<|return|>', '</s>']
const REMARK = /[^<{[\]]{0,400}/y
const CHANGES_THINGS: (ToolRole | undefined)[] = ['edit', 'write', 'shell', 'code', 'subagent']

function userAsksToSeeCall({ request, profile }: Toolbox): boolean {
  const newest = request.messages.slice(
    request.messages.findLastIndex(({ role }) => role !== 'user') + 1,
  )
  return newest.map(textOf).some((text) => profile.kindOf(text) === 'words' && asksToSeeCall(text))
}

function isQuoted(group: Group, leadIn: LeadIn, setting: Setting): boolean {
  const { name, input, source, marked } = group.calls[0] as WrittenCall
  if (leadIn.setsApart || leadIn.presents) return true
  if (setting.hasQuoted && !leadIn.announces) return true
  const namesTool = name !== undefined && setting.toolbox.find(name) !== undefined
  if (leadIn.midSentence && input instanceof Malformed && !namesTool) return true
  if ((group.fenced || !marked) && userAsksToSeeCall(setting.toolbox)) return true
  if (marked) return false
  // `f(a=1)` is also ordinary code, so it needs a line of its own outside any code block.
  const isCodeLike = group.bare && /^[^\s{]+\(/.test(source)
  if (isCodeLike && (group.fenced || !leadIn.startsLine)) return true
  return leadIn.isData || (leadIn.midSentence && !leadIn.announces)
}

/** Words after a call make it doubtful, so more is asked of it. */
function bearsRemarks(calls: WrittenCall[], leadIn: LeadIn, { toolbox }: Setting): boolean {
  if (leadIn.announces) return true
  const changesThings = calls.some(({ name = '' }) =>
    CHANGES_THINGS.includes(roleOf(toolbox.profile, toolbox.find(name)?.name ?? '')),
  )
  return !changesThings && !leadIn.midSentence && !leadIn.speaksOfCalls
}

/** A few words between calls or after the last, which do not speak of them. */
function readRemark(cursor: Cursor): string | undefined {
  const space = cursor.skipSpace()
  if (!/\p{L}/u.test(cursor.peek())) return undefined
  const words = cursor.takeWhile(REMARK)
  const opensCode = words.includes('```') || words.split('`').length % 2 === 0
  return opensCode || commentsOnCall(words) ? undefined : space + words
}

function endsHere(cursor: Cursor): boolean {
  return cursor.attempt(() => {
    cursor.skipSpace()
    if (!cursor.takeAny(TURN_ENDS)) cursor.attempt(() => readMarker(cursor)?.kind === 'closing')
    cursor.skipSpace()
    return cursor.done
  })
}

/** Nothing if no call begins at the cursor. */
export function readPassage(cursor: Cursor, setting: Setting): Passage | undefined {
  const { toolbox, thinking } = setting
  let group = readGroup(cursor, toolbox)
  if (!group) return undefined
  if (group.calls.length === 0) return { kind: 'mention', end: cursor.at }
  const calls: WrittenCall[] = []
  const leadIn = setting.leadIn()
  let quote: Passage = { kind: 'quote', end: cursor.at }
  if (isQuoted(group, leadIn, setting)) return quote
  let text = ''
  for (;;) {
    for (const call of group.calls) calls.push(call)
    text += group.thoughtEnd
    if (endsHere(cursor)) break
    const thoughtEnd = cursor.attempt(() => {
      cursor.skipSpace()
      return takeThoughtEnd(cursor, thinking)
    })
    if (thoughtEnd && endsHere(cursor)) {
      text += thoughtEnd
      break
    }
    if (thoughtEnd || thinking || group.fenced) return quote
    const remark = bearsRemarks(group.calls, leadIn, setting) && readRemark(cursor)
    if (!remark) return quote
    text += remark
    if (endsHere(cursor)) {
      const continuesSentence = /^\s*\p{Ll}/u.test(remark)
      if (continuesSentence) return quote
      break
    }
    group = readGroup(cursor, toolbox)
    if (!group?.calls.length) return quote
    quote = { kind: 'quote', end: cursor.at }
    if (isQuoted(group, new LeadIn(remark), { ...setting, hasQuoted: false })) return quote
  }
  if (isCopied(calls, toolbox.request)) return { kind: 'quote', end: cursor.at }
  return { kind: 'calls', calls, text }
}
