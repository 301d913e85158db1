/** Reductions of the newest step, for when it does not fit even with the old history gone. */

import type { Draft } from '../draft.ts'
import { estimateText, MESSAGE_OVERHEAD, sum } from '../sizing/estimate.ts'
import { clipOutput, fairShare } from './clip.ts'
import { isOutput, sizeOf, sizeOfStep } from './evict.ts'
import { type Item, isImage, isShown, type Step, setForm } from './items.ts'
import { noteOutput, recordStep } from './records.ts'

/** Room for the note that says what was cut, and a line or two. */
const SMALLEST_OUTPUT = 100
const RECORD_TOKENS = 50
const TOO_MANY = '[No room in the context window. Fetch fewer at once.]'
const NOTE_TOKENS = estimateText(TOO_MANY) + 2 * MESSAGE_OVERHEAD

export function newestStep({ newest }: Draft): Step | undefined {
  const [call, ...rest] = newest
  return call?.kind === 'step'
    ? { call, outputs: rest.filter(({ message }) => message.role === 'tool') }
    : undefined
}

/** How many outputs to show, and the size of each. A useful part of the first few beats a scrap of all. */
function shareOut(
  outputs: Item[],
  total: number,
  least: number,
  noteTokens: number,
): { shown: number; share: number } {
  const sizes = outputs.map(({ tokens }) => tokens)
  const shareFor = (shown: number): number =>
    fairShare(
      sizes.slice(0, shown),
      total - sum(sizes.slice(shown), (size) => Math.min(size, noteTokens)),
    )
  let shown = outputs.length
  while (shown > 1 && shareFor(shown) < least) shown = Math.floor(shown / 2)
  return { shown, share: shareFor(shown) }
}

/** Clips each from its original, so a later call with more room gives text back. */
export function clipOutputs(outputs: Item[], total: number, reduction: string): void {
  const { shown, share } = shareOut(
    outputs,
    total,
    SMALLEST_OUTPUT + 2 * MESSAGE_OVERHEAD,
    NOTE_TOKENS,
  )
  for (const [index, item] of outputs.entries()) {
    const textRoom = share - 2 * MESSAGE_OVERHEAD - estimateText(item.instructions)
    if (item.tokens <= (index < shown ? share : NOTE_TOKENS)) continue
    if (index >= shown) setForm(item, 'edited', TOO_MANY, reduction)
    else if (textRoom < SMALLEST_OUTPUT || (item.part && isImage(item.part)))
      noteOutput(item, reduction)
    else setForm(item, 'edited', clipOutput(item.text, textRoom), reduction)
  }
}

/** Clips the newest output to the room that is left, unless that is below `least`. */
export function clipNewest(draft: Draft, budget: number, least: number): void {
  const outputs = [...draft.newest].filter((item) => isOutput(item) && isShown(item))
  const left = budget - draft.tokens + sizeOf(outputs)
  if (left >= least) clipOutputs(outputs, left, 'newest output')
}

/** Arguments are never shortened, since models copy placeholders into files. The whole step goes instead. */
export function recordNewest(draft: Draft, budget: number, mostForOutput: number): void {
  const step = newestStep(draft)
  if (!step) return
  const others = draft.tokens - sizeOfStep(step)
  recordStep(step, 'newest step')
  const left = budget - others - step.call.size - RECORD_TOKENS
  const { shown, share } = shareOut(step.outputs, Math.min(left, mostForOutput), SMALLEST_OUTPUT, 0)
  if (share >= SMALLEST_OUTPUT)
    recordStep(step, 'newest step', { outputs: step.outputs.slice(0, shown), tokens: share })
}
