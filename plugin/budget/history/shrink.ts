/** Shrinks what cannot be fetched again: the longest is cut first, and the least worth is left out first. */
import { MESSAGE_OVERHEAD, sum } from '../sizing/estimate.ts'
import { clip, fairShare } from './clip.ts'
import type { History } from './history.ts'
import { type Item, setForm, sizeOf, WORTHS } from './items.ts'
import { noteOutput, recordOf } from './records.ts'
import { statesRule } from './relevance.ts'
import { withoutThinking } from './worth.ts'

/** A message up to this size is kept whole or not at all: cut, it would be mostly its note. */
export const SHORT = 120

/** A worth leaves those below it this much of the room, if they need it. */
const LESSER_SHARE = 0.3

const SLACK = 0.75

/** Cuts from the original, so that notes do not pile up. */
export function cutTo(item: Item, tokens: number, history: History, reduction: string): void {
  if (item.size <= tokens) return
  item.isCut = true
  if (item.kind === 'image') {
    noteOutput(item, reduction)
    return
  }
  const isRecord = item.form === 'record'
  const text = isRecord ? recordOf(item, history) : withoutThinking(item.text)
  const room = tokens / (item.density ?? 1) - MESSAGE_OVERHEAD
  const shorter = clip(text, room, { genre: 'prose', focus: history.focus })
  setForm(item, isRecord ? 'record' : 'shortened', shorter, reduction)
}

/** Cuts the longest until all take at most `total`, but none below a short message. */
export function cutLongest(
  items: Item[],
  total: number,
  history: History,
  reduction: string,
): void {
  // An image cannot be cut, so the oldest go whole.
  for (const image of items.filter(({ kind }) => kind === 'image'))
    if (sizeOf(items) > total) cutTo(image, 0, history, reduction)
  const sizes = items.map(({ size }) => size)
  const share = Math.max(SHORT, fairShare(sizes, total))
  for (const item of items) cutTo(item, share, history, reduction)
}

/** Of the user's messages, long ones go before short ones, and the first task and any rule go last. */
function lastingness(item: Item, first: Item | undefined): number {
  if (item.worth !== 'user') return 0
  if (item === first || item.call || item.kind === 'summary') return 2
  if (item.tokens > 2 * SHORT) return 0
  return statesRule(item.text) ? 2 : 1
}

function shrinkEquals(items: Item[], total: number, history: History, reduction: string): void {
  const first = history.items.find(({ kind }) => kind === 'words')
  const ranks = new Map(items.map((item) => [item, lastingness(item, first)]))
  const queue = items.toSorted((a, b) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0))
  let least = sum(items, ({ size }) => Math.min(size, SHORT))
  for (const item of queue) {
    if (least <= total) break
    least -= Math.min(item.size, SHORT)
    item.isCut = true
    setForm(item, 'gone', '', reduction)
  }
  const rest = items.filter(({ form }) => form !== 'gone')
  cutLongest(rest, total, history, reduction)
}

function shrinkTo(items: Item[], total: number, history: History, reduction: string): void {
  let left = Math.max(0, total)
  let lesser = sizeOf(items)
  for (const worth of WORTHS.toReversed()) {
    const equals = items.filter((item) => history.worthOf(item) === worth)
    lesser -= sizeOf(equals)
    shrinkEquals(equals, left - Math.min(lesser, left * LESSER_SHARE), history, reduction)
    left = Math.max(0, left - sizeOf(equals))
  }
}

/**
 * Shrinks a group until it is within what is `left` for it, and then some, since what follows a cut is read again.
 * It goes by stages, because the notes between its items go with them and free more than their sizes say.
 */
export function shrink(
  history: History,
  group: 'modelMemory' | 'userMemory',
  left: (items: Item[]) => number,
): void {
  for (
    let items = history[group];
    sizeOf(items) > Math.max(0, left(items));
    items = history[group]
  ) {
    const before = sizeOf(items)
    shrinkTo(items, Math.max(left(items) * SLACK, before / 2), history, 'earlier turns')
    if (sizeOf(history[group]) >= before) return
  }
}
