/**
 * The reductions in order of harm. Each gets the draft and the tokens that the prompt may take, and runs only
 * while the request still does not fit. A reduction may decline when it would not help.
 */
import type { Draft } from './draft.ts'
import { evict, sizeOf, trimRecords } from './history/evict.ts'
import { type Item, isShown, setForm, shownSteps } from './history/items.ts'
import { dropLeftovers, dropReasoning } from './history/leftovers.ts'
import { clipNewest, clipOutputs, newestStep, recordNewest } from './history/newest.ts'
import { recordStep } from './history/records.ts'
import { shrinkTranscript, shrinkTurns } from './history/turns.ts'
import { estimateText, MESSAGE_OVERHEAD } from './sizing/estimate.ts'

export type Reduction = (draft: Draft, budget: number) => void

const DEEPEST = Number.POSITIVE_INFINITY

/** A little under a quarter, so that what is re-read stays below a third of what is new. */
const EVICT_TO = 0.22

const MANY_TURNS = 16

const roomOf = (draft: Draft, budget: number): number =>
  budget - draft.shape.tokens - draft.alwaysKeptTokens

const earlierWords = (draft: Draft): Item[] =>
  draft.items.filter((item) => item.kind === 'words' && !draft.protectedWords.has(item))

const earlierTurns = (draft: Draft): Item[] =>
  draft.items.filter(
    (item) => (item.kind === 'words' || item.kind === 'answer') && !draft.protectedWords.has(item),
  )

const skillBodies = (draft: Draft): Item[] =>
  draft.items.filter((item) => item.kind === 'skill' && isShown(item))

const evictDeeply: Reduction = (draft, budget) => {
  // Many short turns would otherwise fill the room, and be read again after every eviction.
  const words = earlierWords(draft).filter(isShown)
  const crowd = words.length > MANY_TURNS && sizeOf(words) > roomOf(draft, budget) / 6
  if (crowd) shrinkTurns(words.slice(1, -MANY_TURNS / 2), 0, 'earlier turns')
  const room = roomOf(draft, budget) - sizeOf(earlierWords(draft)) - sizeOf(skillBodies(draft))
  evict(draft, room * EVICT_TO, room)
}

/** A paste that was refused has no answer after it, so it would count as the current turn for good. */
const releaseRefusedPaste: Reduction = (draft, budget) => {
  const last = [...draft.protectedWords].at(-1)
  const others = [...draft.protectedWords].filter((item) => item.position !== last?.position)
  for (const item of others.sort((a, b) => b.size - a.size)) {
    if (draft.preamble.at(DEEPEST).tokens + draft.alwaysKeptTokens + 100 <= budget) return
    draft.protectedWords.delete(item)
    shrinkTurns([item], roomOf(draft, budget) / 4, 'earlier turns')
  }
}

const dropNewestReasoning: Reduction = (draft) => {
  for (const item of draft.newest) dropReasoning(item)
}

const trimRecordsToFit: Reduction = (draft, budget) => {
  const records = sizeOf(draft.items.filter(({ form }) => form === 'record'))
  const left = records - (draft.tokens - budget)
  if (left >= 0) trimRecords(draft, left / 2)
}

/** The preamble then stays at this depth for the conversation. */
const deepenPreambleToFit: Reduction = (draft, budget) => {
  const room =
    budget - draft.historyTokens - (draft.shape.tokens - draft.preamble.at(draft.depth).tokens)
  const depth = draft.preamble.depthFor(room, draft.depth)
  if (draft.shapeAt(depth).tokens + draft.historyTokens <= budget) draft.depth = depth
}

const recordLargeCall: Reduction = (draft, budget) => {
  const room = roomOf(draft, budget)
  const call = newestStep(draft)?.call
  if (call && (call.form === 'record' || call.size > room / 2)) recordNewest(draft, budget, room)
}

const shrinkLongTurns: Reduction = (draft, budget) => {
  const [turns, room] = [earlierTurns(draft), roomOf(draft, budget)]
  if (sizeOf(turns) > room / 3) shrinkTurns(turns, room / 4, 'earlier turns')
}

const clipNewestOutput: Reduction = (draft, budget) =>
  clipNewest(draft, budget, roomOf(draft, budget) / 5)

/** Skills outlast output, but leave it a third of the room. */
const clipSkills: Reduction = (draft, budget) => {
  const skills = skillBodies(draft)
  const others =
    draft.tokens -
    sizeOf(skills) -
    sizeOf([...draft.newest].filter(({ kind }) => kind === 'output'))
  clipOutputs(skills, ((budget - others) * 2) / 3, 'skill bodies')
  clipNewestOutput(draft, budget)
}

const deepenPreamble: Reduction = (draft, budget) => {
  draft.depth = draft.preamble.depthFor(0, draft.depth)
  draft.restoreAllowance = 0
  clipNewestOutput(draft, budget)
}

const dropAllOld: Reduction = (draft, budget) => {
  for (const step of shownSteps(draft.items))
    if (!draft.newest.has(step.call)) recordStep(step, 'old steps')
  trimRecords(draft, 0)
  shrinkTurns(earlierTurns(draft), 0, 'earlier turns')
  for (const item of draft.items) {
    const attached =
      item.message.role === 'user' && (item.kind === 'attachment' || item.kind === 'skill')
    if (attached && !draft.newest.has(item)) setForm(item, 'gone', '', 'old output')
  }
  clipOutputs(skillBodies(draft), roomOf(draft, budget) / 3, 'skill bodies')
  clipNewest(draft, budget, Number.NEGATIVE_INFINITY)
}

const recordNewestStep: Reduction = (draft, budget) => recordNewest(draft, budget, budget)

const keepOnlyStubs: Reduction = (draft) => {
  draft.restoreAllowance = -1
}

const dropNewestRecord: Reduction = (draft) => {
  const call = newestStep(draft)?.call
  if (call) setForm(call, 'gone', '', 'newest step')
}

export const CHAT_REDUCTIONS: Reduction[] = [
  releaseRefusedPaste,
  evictDeeply,
  dropNewestReasoning,
  trimRecordsToFit,
  deepenPreambleToFit,
  recordLargeCall,
  shrinkLongTurns,
  clipNewestOutput,
  clipSkills,
  deepenPreamble,
  dropAllOld,
  recordNewestStep,
  keepOnlyStubs,
  dropNewestRecord,
]

const dropTools: Reduction = (draft) => {
  dropLeftovers(draft.items, draft.newest)
  draft.withoutTools = Boolean(draft.request.tools?.length)
}

const shortenPrompt: Reduction = (draft) => {
  draft.depth = draft.preamble.depthFor(0, draft.depth)
}

const shrinkQuotedConversation: Reduction = (draft, budget) => {
  const [item] = draft.protectedWords
  const transcript = item && draft.profile.transcript?.exec(item.text)?.[0]
  if (!item || !transcript) return
  const frame = item.tokens - estimateText(transcript) + MESSAGE_OVERHEAD
  const shorter = shrinkTranscript(transcript, budget - (draft.tokens - item.size) - frame)
  setForm(
    item,
    'edited',
    item.text.replace(transcript, () => shorter),
    'transcript',
  )
}

/** A summary replaces the stored history, so it gets to see as much as fits. */
const evictToFit: Reduction = (draft, budget) => {
  const room = roomOf(draft, budget)
  clipOutputs(skillBodies(draft), room / 8, 'skill bodies')
  evict(
    draft,
    Math.max(room * 0.9 - sizeOf(earlierWords(draft)) - sizeOf(skillBodies(draft)), room / 3),
    room,
  )
}

const shrinkTurnsToFit: Reduction = (draft, budget) => {
  const turns = earlierTurns(draft)
  shrinkTurns(turns, (budget - draft.tokens + sizeOf(turns)) * 0.9, 'earlier turns')
}

/** For a title or a summary, which calls no tools and is sent once. */
export const ONE_OFF_REDUCTIONS: Reduction[] = [
  dropTools,
  shortenPrompt,
  shrinkQuotedConversation,
  evictToFit,
  shrinkTurnsToFit,
  dropAllOld,
]
