/** Reductions of the newest step, for when it does not fit even with the old output gone. */
import { estimateText, MESSAGE_OVERHEAD, sum } from '../sizing/estimate.ts'
import { fairShare } from './clip.ts'
import type { History } from './history.ts'
import { type Item, isImage, type Step, setForm, sizeOf, sizeOfStep } from './items.ts'
import { clipItem, noteOutput, recordStep, recordWithOutput } from './records.ts'

/** Room for the note that says what was cut, and a line or two. */
export const SMALLEST_OUTPUT = 100
const TOO_MANY = '[No room in the context window. Fetch fewer at once.]'
const NOTE_TOKENS = estimateText(TOO_MANY) + 2 * MESSAGE_OVERHEAD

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
export function clipOutputs(
  outputs: Item[],
  total: number,
  history: History,
  reduction: string,
): void {
  const least = SMALLEST_OUTPUT + 2 * MESSAGE_OVERHEAD
  const { shown, share } = shareOut(outputs, total, least, NOTE_TOKENS)
  for (const [index, item] of outputs.entries()) {
    const textRoom = share - 2 * MESSAGE_OVERHEAD - estimateText(item.instructions ?? '')
    if (item.tokens <= (index < shown ? share : NOTE_TOKENS)) continue
    item.isCut = item.worth === 'user'
    if (index >= shown) setForm(item, 'noted', TOO_MANY, reduction)
    else if (textRoom < SMALLEST_OUTPUT || (item.part && isImage(item.part)))
      noteOutput(item, reduction)
    else setForm(item, 'shortened', clipItem(item, textRoom, history), reduction)
  }
}

/** What the user decided comes first, then a file that was put back, then other output. */
export function clipNewestOutput(history: History, total: number): void {
  const rankOf = ({ worth, kind }: Item): number =>
    worth === 'user' ? 0 : kind === 'recalled' ? 1 : 2
  const outputs = history.newestOutput
  let left = total
  for (const rank of [0, 1, 2]) {
    const later = outputs.filter((item) => rankOf(item) > rank)
    const forLater = sum(later, ({ tokens }) => Math.min(tokens, 3 * NOTE_TOKENS))
    const group = outputs.filter((item) => rankOf(item) === rank)
    clipOutputs(group, left - Math.min(forLater, left / 2), history, 'newest output')
    left -= sizeOf(group)
  }
}

/** Arguments are never shortened, since models copy placeholders into files. The whole step goes instead. */
export function recordNewestStep(step: Step, total: number, history: History): void {
  recordStep(step, history, 'newest step')
  const quoted = step.results.filter(
    ({ worth, call }) => worth === 'routine' && call?.role !== 'todo',
  )
  const left = total - sizeOfStep(step) - SMALLEST_OUTPUT / 2
  const { shown, share } = shareOut(quoted, left, SMALLEST_OUTPUT, 0)
  if (share < SMALLEST_OUTPUT) return
  for (const item of quoted.slice(0, shown)) recordWithOutput(item, share, history)
}
