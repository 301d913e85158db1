/** Reductions of the newest step, for when it does not fit even with the old history gone. */
import { clipOutput, fairShare } from './clip.ts'
import type { Draft } from './draft.ts'
import { estimateText, MESSAGE_OVERHEAD } from './estimate.ts'
import { isOutput, sizeOf } from './evict.ts'
import { type Item, isImage, isShown, type Step, setForm } from './history.ts'
import { noteOutput, recordStep } from './records.ts'

/** Room for the note that says what was cut, and a line or two. */
const SMALLEST_OUTPUT = 100
const RECORD_TOKENS = 50

export function newestStep({ newest }: Draft): Step | undefined {
  const [call, ...rest] = newest
  return call?.kind === 'step' ? { call, outputs: rest.filter(({ message }) => message.role === 'tool') } : undefined
}

/** Clips each from its original, so a later call with more room gives text back. */
export function clipOutputs(outputs: Item[], total: number, reduction: string): void {
  const share = fairShare(
    outputs.map(({ tokens }) => tokens),
    total,
  )
  for (const item of outputs.filter(({ tokens }) => tokens > share)) {
    const textRoom = share - 2 * MESSAGE_OVERHEAD - estimateText(item.instructions)
    if (textRoom < SMALLEST_OUTPUT || (item.part && isImage(item.part))) noteOutput(item, reduction)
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
  const calls = step.call.message.tool_calls?.length ?? 1
  const left = budget - draft.tokens + step.call.size + sizeOf(step.outputs) - RECORD_TOKENS * (calls + 1)
  const share = fairShare(
    step.outputs.map(({ tokens }) => tokens),
    Math.min(left, mostForOutput),
  )
  recordStep(step, 'newest step', share >= SMALLEST_OUTPUT ? share : undefined)
}
