/** The short lines that stand for removed output and steps. They never go inside a call's arguments. */
import type { FileUse, Replacement } from '../../profile.ts'
import { isSmall } from '../guide/layout.ts'
import { clip } from './clip.ts'
import type { History } from './history.ts'
import { type Call, type Item, isImage, type Step, setForm } from './items.ts'
import { focusOn, showsFailure } from './relevance.ts'
import { withoutThinking } from './worth.ts'

const BULK_ARGUMENT = /content|text|string|_str$|description|justification|prompt|script|plan/i
const QUOTED_OUTPUT_LENGTH = 300
const QUOTED_CHANGE_LENGTH = 200
const QUOTED_CHANGES = 6
const QUOTED_QUESTION_LENGTH = 800

const excerpt = (text: string, length: number): string =>
  text.length > length ? `${[...text.slice(0, length + 1)].slice(0, -1).join('')}…` : text

/** The tool and what it was aimed at. It does not look like a call, lest the model write calls that way. */
function describeCall({ name, input, files }: Call): string {
  const targets = Object.entries(input).flatMap(([key, value]) => {
    if (typeof value === 'number') return [`${key} ${value}`]
    return typeof value === 'string' && !BULK_ARGUMENT.test(key)
      ? [excerpt(value, 160).replace(/\s+/g, ' ')]
      : []
  })
  const named = targets.length ? targets : files.map(({ path }) => path)
  return [name, named.slice(0, 3).join(', ')].filter(Boolean).join(' ')
}

/** The values in a call's input, with a line for each entry of a list. */
function outline(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value)
  const members = Object.values(value).map(outline)
  return members.join(Array.isArray(value) ? '\n' : ' | ')
}

/** The two texts from where they begin to differ. */
function describeReplacement({ from, to }: Replacement): string {
  let same = 0
  while (same < from.length && from[same] === to[same]) same++
  const lineStart = from.lastIndexOf('\n', Math.max(0, same - 1)) + 1
  const start = Math.max(Math.min(lineStart, same), from.lastIndexOf(' ', same - 80) + 1 || 0)
  const skipped = from.length > QUOTED_CHANGE_LENGTH || to.length > QUOTED_CHANGE_LENGTH ? start : 0
  const quote = (text: string): string =>
    JSON.stringify(`${skipped ? '…' : ''}${excerpt(text.slice(skipped), QUOTED_CHANGE_LENGTH)}`)
  return `${quote(from)} became ${quote(to)}`
}

function describeChange(use: FileUse): string {
  if (use.action !== 'edit') return ''
  return `: ${use.replacements.slice(0, QUOTED_CHANGES).map(describeReplacement).join('; ')}`
}

/** A short result, or a failure, is worth repeating; the rest is only known to have happened. */
function outcomeOf({ text, verdict }: Item, { forms }: History): string {
  const lines = verdict === 'failed' ? text.trim().split('\n') : []
  const quoted =
    text.length <= QUOTED_OUTPUT_LENGTH ? text : (lines.find(showsFailure) ?? lines.at(-1) ?? '')
  const plain = (forms.wrapping ? quoted.replace(forms.wrapping, '') : quoted).replace(/\s+/g, ' ')
  const outcome = plain.trim() && ` -> ${JSON.stringify(excerpt(plain.trim(), 80))}`
  return verdict === 'failed' ? ` failed${outcome}` : outcome
}

/** An item's text, cut by relevance to the user's words and to its own call. */
export function clipItem(
  item: Item,
  tokens: number,
  { focus, forms, window }: History,
  isBare = false,
): string {
  const { text, call, file } = item
  // The name of a file that is being read says nothing of its lines.
  const asked = file ? '' : outline(call?.input ?? '')
  return clip(text, tokens, {
    genre: file ? 'file' : item.worth === 'routine' && item.kind !== 'skill' ? 'output' : 'prose',
    focus: new Map([...focus, ...focusOn(asked, 2), ...focusOn(item.sought ?? '', 20)]),
    isBare,
    isSparing: isSmall(window) && item.kind !== 'recalled',
    firstLine: file?.firstLine,
    howToRead: forms.howToRead,
  })
}

function recordOfResult(item: Item, call: Call, history: History): string {
  const { text, verdict } = item
  const what = describeCall(call)
  const isStanding = history.standing.has(item)
  if (call.role === 'plan' && verdict !== 'failed') {
    const plan = verdict === 'done' || isStanding ? `\nThe plan:\n${outline(call.input)}` : ''
    return `The user's answer to your plan: ${text}${plan}`
  }
  if (call.role === 'question' && verdict !== 'failed')
    return `You asked the user: ${excerpt(outline(call.input), QUOTED_QUESTION_LENGTH)}\nThe answer: ${text}`
  if (verdict === 'refused') return `${what} was REFUSED by the user. Do not try it again. ${text}`
  if (verdict === 'failed') {
    const tokens = Math.min(800, Math.max(200, history.window / 20))
    return isStanding
      ? `${what} failed:\n${clipItem(item, tokens, history)}`
      : what + outcomeOf(item, history)
  }
  if (call.role === 'subagent') return `${what} reported: ${text}`
  if (call.role === 'todo')
    return isStanding ? `Your to-do list, which still holds:\n${outline(call.input)}` : what
  const [written] = call.files
  if (isStanding && written?.action === 'write')
    return `The plan in ${written.path}:\n${written.text}`
  return what + call.files.map(describeChange).join('') + outcomeOf(item, history)
}

/** All that is worth remembering of one item of a step. */
export function recordOf(item: Item, history: History): string {
  if (item.kind === 'step') return `- You said: ${withoutThinking(item.text).trim()}`
  return `- ${item.call ? recordOfResult(item, item.call, history) : 'a call'}`
}

export function record(item: Item, history: History, reduction: string): void {
  const isEmpty = item.kind === 'step' && item.worth === 'routine'
  setForm(item, isEmpty ? 'gone' : 'record', isEmpty ? '' : recordOf(item, history), reduction)
}

export function recordStep({ call, results }: Step, history: History, reduction: string): void {
  for (const item of [call, ...results]) record(item, history, reduction)
}

export function recordWithOutput(item: Item, tokens: number, history: History): void {
  const line = `- ${item.call ? describeCall(item.call) : 'a call'}, which returned:`
  setForm(item, 'record', `${line}\n${clipItem(item, tokens, history)}`, 'newest step')
}

/** Replaces output or an attachment with a note of what it was, if that is shorter. */
export function noteOutput(item: Item, reduction: string, why = 'to fit the context window'): void {
  const { call, file, part } = item
  const attached = part && isImage(part) ? 'An image' : 'Attached text'
  const what = call ? `Output of ${describeCall(call)}` : (file?.path ?? attached)
  // Anything but a read or a search may do harm when it runs twice.
  const advice = file || call?.role === 'search' ? ' Fetch it again if you need it.' : ''
  const note = `[${what}: removed ${why}.${advice}]`
  const probe = { ...item }
  setForm(probe, 'noted', note, reduction)
  if (probe.size < item.size) setForm(item, 'noted', note, reduction)
}
