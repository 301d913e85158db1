/**
 * The reductions of a chat request, in order of harm. Each gets the draft and the tokens that the prompt may take,
 * and runs only while the request still does not fit. A reduction may decline when it would not help.
 */
import type { Draft } from './draft.ts'
import { evict, trimRoutineRecords } from './history/evict.ts'
import { type Item, isShown, setForm, sizeOf, sizeOfStep } from './history/items.ts'
import { dropLeftovers, dropReasoning, dropSupersededInstructions } from './history/leftovers.ts'
import {
  clipNewestOutput,
  clipOutputs,
  recordNewestStep,
  SMALLEST_OUTPUT,
} from './history/newest.ts'
import { recordStep } from './history/records.ts'
import { cutLongest, cutTo, SHORT, shrink } from './history/shrink.ts'
import { sum } from './sizing/estimate.ts'

export type Reduction = (draft: Draft, budget: number) => void

const DEEPEST = Number.POSITIVE_INFINITY

/** What stays after an eviction is read again, so this share decides the cost in prefill. */
const EVICT_TO = 0.3

/** Shares of the room that the newest output gets before what lasts is cut for it: at first, and at the least. */
const NEWEST_SHARE = { fair: 1 / 4, least: 1 / 6 }

/** What the model said, found and changed may take this much of the room before output is cut for it. */
const MODEL_SHARE = 0.45

const newestNeeds = ({ history }: Draft, most: number): number =>
  Math.min(
    sum(history.newestOutput, ({ tokens }) => tokens),
    Math.max(most, 1.5 * SMALLEST_OUTPUT),
  )

/** What some items may take if the newest output gets `share` of the room. */
const leftBeside = (items: Item[], share: number, draft: Draft, budget: number): number =>
  draft.leftFor([...items, ...draft.history.newestOutput], budget) -
  newestNeeds(draft, draft.roomIn(budget) * share)

const settlePreamble: Reduction = (draft) => {
  draft.choose({ depth: Math.max(draft.choices.depth, draft.preamble.settledDepth ?? 0) })
}

/**
 * Cuts what the user has just pasted or attached, if it leaves no room for their short messages or for any output.
 * Until the preamble is at its smallest, it must be too large even for that.
 */
const cutCurrentWords: Reduction = (draft, budget) => {
  const { history } = draft
  const current = [...history.current].filter(({ form }) => form !== 'noted')
  const size = sizeOf(current)
  const room = draft.roomIn(budget) + size
  const most = room + draft.shape.tokens - draft.shapeAt(DEEPEST).tokens
  const short = sum(history.userMemory, (item) => Math.min(item.size, SHORT))
  const others = Math.min(short, most / 3) + newestNeeds(draft, Math.min(most / 8, 800))
  // The budget has slack in it, which a message that just fits may use.
  if (size + others <= most + (most > room ? budget * 0.03 : 0)) return

  const images = current.filter(({ kind }) => kind === 'image')
  const texts = current.filter(({ kind }) => kind !== 'image')
  // A request about images is not sent without any.
  const spared = images.slice(0, 1).filter((image) => history.newest.has(image))
  const forTexts = Math.min(sizeOf(texts), room / 2)
  for (const image of images.slice(spared.length).reverse())
    if (sizeOf(images) + forTexts + others > most) cutTo(image, 0, history, 'images')
  if (sizeOf(current) + others > most)
    cutLongest(texts, Math.min(room * 0.6, room - others - sizeOf(images)), history, 'long message')
}

const evictSparing =
  (share: number): Reduction =>
  (draft, budget) => {
    const room = draft.roomIn(budget)
    evict(draft.history, { room, keep: EVICT_TO, spare: room * share })
  }

/** These go together: each changes the request's start, and one alone would soon have to be followed by the next. */
const makeRoom: Reduction = (draft, budget) => {
  dropLeftovers(draft.history)
  draft.choose({ staleFiles: dropSupersededInstructions(draft.history) })
  cutCurrentWords(draft, budget)
  evictSparing(1 / 2)(draft, budget)
}

const dropNewestReasoning: Reduction = ({ history }) => {
  for (const item of history.newest) dropReasoning(item)
}

const trimRecordsToFit: Reduction = (draft, budget) => {
  const left = draft.leftFor(draft.history.routineRecords, budget)
  if (left >= 0) trimRoutineRecords(draft.history, left / 2)
}

/** The preamble then stays at this depth for the conversation. */
const deepenPreambleToFit: Reduction = (draft, budget) => {
  const { preamble, history, choices } = draft
  const restored = draft.shape.tokens - preamble.at(choices.depth).tokens
  const forHistory = history.tokens - sizeOf(history.routineRecords)
  const depth = preamble.gentleDepthFor(budget - forHistory - restored, choices.depth)
  if (draft.shapeAt(depth).tokens + forHistory > budget) return
  draft.choose({ depth })
  if (draft.tokens > budget) trimRecordsToFit(draft, budget)
}

function recordNewest(draft: Draft, budget: number, most: number): void {
  const step = draft.history.newestStep
  if (!step) return
  const left = budget - draft.tokens + sizeOfStep(step)
  recordNewestStep(step, Math.min(left, most), draft.history)
}

const recordLargeCall: Reduction = (draft, budget) => {
  const room = draft.roomIn(budget)
  const call = draft.history.newestStep?.call
  if (call && (!isShown(call) || call.size > room / 2)) recordNewest(draft, budget, room / 2)
}

const shrinkModelMemory: Reduction = (draft, budget) => {
  const { history } = draft
  const room = draft.roomIn(budget)
  if (sizeOf(history.modelMemory) <= room * MODEL_SHARE) return
  trimRoutineRecords(history, room / 16)
  shrink(history, 'modelMemory', () => room * MODEL_SHARE)
}

const clipNewestTo =
  (share: number): Reduction =>
  (draft, budget) => {
    const left = draft.leftFor(draft.history.newestOutput, budget)
    if (left >= newestNeeds(draft, draft.roomIn(budget) * share))
      clipNewestOutput(draft.history, left)
  }

/** Skills outlast output, but leave it room to work in. */
const clipSkills: Reduction = (draft, budget) => {
  const { history } = draft
  const room = draft.roomIn(budget)
  const left = draft.leftFor([...history.skills, ...history.newestOutput], budget)
  const total = Math.max(left * 0.6, room / 4)
  if (sizeOf(history.skills) > total) clipOutputs(history.skills, total, history, 'skill bodies')
}

const cutLongMessages: Reduction = (draft, budget) => {
  const { history } = draft
  const left = draft.leftFor([...history.userMemory, ...history.newestOutput], budget)
  cutLongest(history.userMemory, left - draft.roomIn(budget) * 0.4, history, 'earlier turns')
}

const deepenPreamble: Reduction = (draft) => {
  const [newest] = draft.history.newest
  draft.choose({
    depth: draft.preamble.depthFor(0, draft.choices.depth),
    mentionsFrom: Math.max(draft.choices.mentionsFrom, newest?.position ?? 0),
    restoresTersely: true,
  })
}

/** Leaves only what the user said, and what fits of the rest. */
const dropAllOld: Reduction = (draft, budget) => {
  const { history } = draft
  const room = draft.roomIn(budget)
  evict(history, { room, keep: 0, spare: 0 })
  trimRoutineRecords(history, 0)
  const forSkills = leftBeside(history.skills, NEWEST_SHARE.least, draft, budget)
  clipOutputs(history.skills, Math.max(forSkills, room / 6), history, 'skill bodies')
  shrink(history, 'modelMemory', (items) =>
    Math.max(leftBeside(items, NEWEST_SHARE.least, draft, budget), room / 8),
  )
}

const dropEarlierMessages: Reduction = (draft, budget) =>
  shrink(draft.history, 'userMemory', (items) =>
    leftBeside(items, NEWEST_SHARE.least, draft, budget),
  )

const clipNewestAnyhow: Reduction = (draft, budget) => {
  const { history } = draft
  for (const step of history.oldSteps) recordStep(step, history, 'old steps')
  for (const item of history.skills)
    if (item.message.role === 'user' && !history.newest.has(item))
      setForm(item, 'gone', '', 'skill bodies')
  clipNewestOutput(history, draft.leftFor(history.newestOutput, budget))
}

const recordNewestAnyhow: Reduction = (draft, budget) => recordNewest(draft, budget, budget)

const deferEveryTool: Reduction = (draft) => {
  draft.choose({ mentionsFrom: (draft.history.items.at(-1)?.position ?? 0) + 1 })
}

const dropAllButCurrent: Reduction = ({ history }) => {
  const step = history.newestStep
  const rest = [...history.routineRecords, ...history.modelMemory, ...history.userMemory]
  for (const item of step ? [...rest, step.call, ...step.results] : rest) {
    item.isCut = true
    setForm(item, 'gone', '', 'earlier turns')
  }
}

export const CHAT_REDUCTIONS: Reduction[] = [
  settlePreamble,
  makeRoom,
  dropNewestReasoning,
  trimRecordsToFit,
  deepenPreambleToFit,
  recordLargeCall,
  evictSparing(1 / 4),
  shrinkModelMemory,
  clipNewestTo(NEWEST_SHARE.fair),
  clipSkills,
  clipNewestTo(NEWEST_SHARE.fair),
  cutLongMessages,
  clipNewestTo(NEWEST_SHARE.least),
  deepenPreamble,
  clipNewestTo(NEWEST_SHARE.least),
  dropAllOld,
  cutCurrentWords,
  clipNewestTo(NEWEST_SHARE.least),
  dropEarlierMessages,
  clipNewestAnyhow,
  recordNewestAnyhow,
  deferEveryTool,
  dropAllButCurrent,
]
