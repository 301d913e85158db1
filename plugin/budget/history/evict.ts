/** Evicts old history rarely and deeply, because a local model re-reads everything after the first change. */
import type { Draft } from '../draft.ts'
import { sum } from '../sizing/estimate.ts'
import { type Item, isShown, type Step, setForm, shownSteps, stepsOf } from './items.ts'
import { dropLeftovers } from './leftovers.ts'
import { noteOutput, recordStep } from './records.ts'
import { shrinkTurns } from './turns.ts'

export const isOutput = ({ kind }: Item): boolean => kind === 'output' || kind === 'attachment'

export const sizeOf = (items: readonly Item[]): number => sum(items, ({ size }) => size)

export const sizeOfStep = ({ call, outputs }: Step): number => call.size + sizeOf(outputs)

const holdsSkill = ({ outputs }: Step): boolean =>
  outputs.some(({ kind, form }) => kind === 'skill' && form === 'whole')

/** Drops the oldest records until the rest take at most `total`. */
export function trimRecords(draft: Draft, total: number): void {
  const records = draft.items.filter((item) => item.form === 'record' && !draft.newest.has(item))
  let excess = sizeOf(records) - total
  for (const record of records) {
    if (excess <= 0) break
    excess -= record.size
    setForm(record, 'gone', '', 'old steps')
  }
}

/**
 * Brings steps, output and answers down to `target`, the newest included but itself untouched.
 * Old output goes first, then the oldest steps. `room` is all that history may take.
 */
export function evict(draft: Draft, target: number, room: number): void {
  const { items, newest } = draft
  dropLeftovers(items, newest)
  for (const step of stepsOf(items)) {
    // Such a record quotes its output, which is now old.
    const quotes = step.call.form === 'record' && step.call.reduction === 'newest step'
    if (quotes && !newest.has(step.call)) recordStep(step, 'old steps')
  }
  const evictable = items.filter(
    (item) => isOutput(item) || item.kind === 'step' || item.kind === 'answer',
  )
  const old = evictable.filter((item) => !newest.has(item))
  let excess = sizeOf(evictable) - target

  for (const item of old.filter((candidate) => isOutput(candidate) && isShown(candidate))) {
    if (excess <= 0) return
    const before = item.size
    noteOutput(item, 'old output')
    excess -= before - item.size
  }
  for (const step of shownSteps(items)) {
    if (excess <= 0) break
    if (newest.has(step.call) || holdsSkill(step)) continue
    const before = sizeOfStep(step)
    recordStep(step, 'old steps')
    excess -= before - sizeOfStep(step)
  }
  if (excess <= 0) return

  // Records and answers each keep a floor, and are halved when they pass it so that they rarely change.
  const records = sizeOf(old.filter(({ form }) => form === 'record'))
  if (records > room / 8) {
    trimRecords(draft, Math.max(room / 16, records - excess))
    excess -= records - sizeOf(old.filter(({ form }) => form === 'record'))
  }
  const answers = old.filter(({ kind }) => kind === 'answer')
  if (excess > 0 && sizeOf(answers) > room / 4) {
    shrinkTurns(answers, Math.max(room / 8, sizeOf(answers) - excess), 'earlier turns')
  }
}
