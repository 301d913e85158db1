/** Evicts what can be fetched again, rarely and deeply, because a local model re-reads everything after the first change. */
import { baseName } from './files.ts'
import type { History } from './history.ts'
import {
  type Item,
  isOutput,
  isReadable,
  isResult,
  isShown,
  setForm,
  sizeOf,
  sizeOfStep,
} from './items.ts'
import { noteOutput, record, recordStep } from './records.ts'
import { endsOf } from './relevance.ts'

/** What the model fetched twice is held until this many rooms of newer history have passed. */
const ROOMS_HELD = 3

export interface Eviction {
  /** All that the history may take beside its fixed part. */
  room: number
  /** Steps and output are brought down to this share of what the lasting items leave. */
  keep: number
  /** The tokens of favoured output that are spared. */
  spare: number
}

/** Small files that the user named, then what the model lost and fetched again; of each the latest first. */
function favouredOutput(history: History, { room, spare }: Eviction): Set<Item> {
  const [named, again]: [Item[], Item[]] = [[], []]
  const seen = new Set<string | undefined>()
  const said = history.items
    .flatMap(({ worth, text }) => (worth === 'user' ? endsOf(text) : []))
    .join('\n')
  let newer = 0
  for (const item of history.items.toReversed()) {
    const key = item.file && !item.file.isPartial ? item.file.path : item.call?.key
    const isLatest = key !== undefined && !seen.has(key)
    seen.add(key)
    if (isLatest && isOutput(item) && isReadable(item) && !history.newest.has(item)) {
      const isNamed = item.file && said.includes(baseName(item.file.path))
      if (isNamed && item.size <= room / 3) named.push(item)
      else if (item.isWantedAgain && newer < room * ROOMS_HELD) again.push(item)
    }
    newer += Math.min(item.tokens, room)
  }
  const favoured = new Set<Item>()
  let left = spare
  for (const item of [...named.sort((a, b) => a.size - b.size), ...again]) {
    if (item.size > left) continue
    left -= item.size
    favoured.add(item)
  }
  return favoured
}

/** Drops the oldest routine records until the rest take at most `total`. */
export function trimRoutineRecords(history: History, total: number): void {
  const records = history.routineRecords
  let excess = sizeOf(records) - total
  for (const item of records) {
    if (excess <= 0) break
    excess -= item.size
    setForm(item, 'gone', '', 'old steps')
  }
}

/** A record that quotes output, or a failure or to-do list that no longer stands, shrinks to a line. */
function refreshRecords(history: History): void {
  for (const item of history.items) {
    if (item.form !== 'record' || history.newest.has(item)) continue
    if (item.reduction === 'newest step' || history.worthOf(item) === 'routine')
      record(item, history, 'old steps')
  }
}

/** Goes from the oldest on. The newest step counts, but is not touched. */
export function evict(history: History, eviction: Eviction): void {
  const { items, newest } = history
  const { room, keep } = eviction
  refreshRecords(history)
  const held = new Set([...favouredOutput(history, eviction), ...history.skills])
  const loose = items.filter(
    (item) => isShown(item) && (item.kind === 'step' || isOutput(item)) && !held.has(item),
  )
  const lasting = history.tokens - history.fixedTokens - sizeOf(loose)
  let excess = sizeOf(loose) - Math.max(0, room - lasting) * keep

  const removeOutput = (item: Item): void => {
    if (excess <= 0 || held.has(item) || history.worthOf(item) !== 'routine') return
    const before = item.size
    if (isResult(item) || item.kind === 'attachment') noteOutput(item, 'old output')
    else setForm(item, 'gone', '', 'old output')
    excess -= before - item.size
  }
  const steps = new Map(history.oldSteps.map((step) => [step.call, step]))
  for (const item of loose) {
    if (excess <= 0 || newest.has(item)) break
    const step = steps.get(item)
    if (!step) {
      if (!isResult(item)) removeOutput(item)
      continue
    }
    const isHeld = step.results.some((result) => held.has(result))
    if (isHeld || step.results.length > 1) step.results.forEach(removeOutput)
    if (isHeld || excess <= 0) continue
    const before = sizeOfStep(step)
    recordStep(step, history, 'old steps')
    excess -= before - sizeOfStep(step)
  }
  // They are halved when they pass their share, so that they rarely change.
  if (sizeOf(history.routineRecords) > room / 6) trimRoutineRecords(history, room / 12)
}
