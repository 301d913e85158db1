/** Removes what says nothing new: repeats, superseded output and the reasoning of earlier steps. */
import { argumentsOfCall, nameOfCall } from '../../protocol/chat.ts'
import { estimateReasoning } from '../sizing/estimate.ts'
import { type Item, isShown, setForm } from './items.ts'
import { noteOutput } from './records.ts'

const THINK_BLOCK = /^\s*<think>.*?<\/think>\s*/s

export function dropReasoning(item: Item): void {
  if (item.message.role !== 'assistant' || item.form !== 'whole') return
  if (!estimateReasoning(item.message) && !THINK_BLOCK.test(item.text)) return
  setForm(item, 'edited', item.text.replace(THINK_BLOCK, ''), 'reasoning')
}

/** Items with one key say the same, or the later replaces the earlier. */
function keyOf({ kind, text, call }: Item): string | undefined {
  if (kind === 'context' || kind === 'skills') return kind
  if (kind === 'instructions') return text
  return call && `${nameOfCall(call)} ${argumentsOfCall(call)} ${text}`
}

export function dropLeftovers(items: Item[], newest: ReadonlySet<Item>): void {
  const later = new Set<string>()
  for (const item of items.toReversed()) {
    if (!isShown(item)) continue
    if (!newest.has(item)) dropReasoning(item)
    const key = item.form === 'whole' ? keyOf(item) : undefined
    if (key === undefined) continue
    if (!later.has(key)) later.add(key)
    else if (item.call) noteOutput(item, 'repeats', 'because the same output appears again below')
    else setForm(item, 'gone', '', 'repeats')
  }
}
