/** Tells from a reply's usage whether the server may have read less than it was sent. It only suspects; it never decides. */

import type { Calibration } from '../budget/sizing/calibration.ts'
import { estimateJson, estimateMessage, estimateReasoning, sum } from '../budget/sizing/estimate.ts'
import { withoutImages } from '../budget/sizing/images.ts'
import { argumentsOfCall, type ChatRequest, type Message, textOf } from '../protocol/chat.ts'

/** No server is run with less. */
export const SMALLEST_WINDOW = 2048

/** Real tokens for each estimated one. Tokenizers differ most on digits and on scripts other than Latin. */
const LEAST_SCALE = 0.7
const MOST_SCALE = 1.35
const MOST_CHARACTERS_PER_TOKEN = 6

/** Tokenizers pack the padding of a table into a token or two. */
const RUN = /(\W)\1{3,}/g

export interface Range {
  least: number
  most: number
}

function rangeOf(estimate: number, characters: number): Range {
  const least = Math.min(estimate * LEAST_SCALE, characters / MOST_CHARACTERS_PER_TOKEN)
  return { least, most: estimate * MOST_SCALE }
}

/** A template may leave reasoning out, so only the most has it. */
function rangeOfMessage(message: Message): Range {
  const content = textOf(message).replace(RUN, '$1$1')
  const reasoning = estimateReasoning(message)
  const characters =
    content.length + sum(message.tool_calls ?? [], (call) => argumentsOfCall(call).length)
  const { least, most } = rangeOf(estimateMessage({ ...message, content }) - reasoning, characters)
  return { least, most: most + reasoning * MOST_SCALE }
}

const total = (ranges: Range[]): Range => ({
  least: sum(ranges, ({ least }) => least),
  most: sum(ranges, ({ most }) => most),
})

const rangeOfPart = (tools: ChatRequest['tools'], messages: Message[]): Range =>
  total([
    rangeOf(estimateJson(tools ?? []), JSON.stringify(tools ?? []).length),
    ...messages.map(rangeOfMessage),
  ])

/** What a request takes if it is read whole. It is close where the request only adds to one that was counted. */
export function expectedSize(request: ChatRequest, calibration: Calibration): Range {
  const { text } = withoutImages(request)
  const { known, fresh } = calibration.split(text)
  if (known === undefined) {
    const { least, most } = rangeOfPart(text.tools, text.messages)
    return { least, most: most * Math.max(1, calibration.scale) }
  }
  const firstFresh = text.messages.length - fresh.length
  const added = text.messages.slice(firstFresh)
  const { least, most } = total(added.map(rangeOfMessage))
  // Templates drop earlier reasoning when the user speaks again.
  const forgotten = added.some(({ role }) => role === 'user')
    ? sum(text.messages.slice(0, firstFresh), estimateReasoning) * MOST_SCALE
    : 0
  return { least: known + least - forgotten, most: known + most }
}

/** The windows that people set, from the first at or above `from`. */
const UNITS = [1024, 1000]
const roundWindowFrom = (from: number): number =>
  Math.min(...UNITS.map((unit) => Math.ceil(from / unit) * unit))
export const powerOfTwoFrom = (from: number): number => 2 ** Math.ceil(Math.log2(from))

/**
 * A prompt that was cut in the middle of a message is reported at the window's size, or a token or two less.
 * From 0.30.11 Ollama cuts to half the window, and reports two or three more than that.
 */
export function windowRevealedBy(reported: number): number | undefined {
  const whole = roundWindowFrom(reported)
  if (whole - reported <= 2 && whole >= SMALLEST_WINDOW) return whole
  const doubled = roundWindowFrom(2 * (reported - 3))
  return doubled <= 2 * (reported - 2) && doubled >= SMALLEST_WINDOW ? doubled : undefined
}

/** Ollama drops the oldest messages until the rest fits, so the last one dropped did not fit beside what it reports. */
function largestDroppable({ messages }: ChatRequest, missing: number): number {
  let dropped = 0
  let largest = 0
  for (const message of messages.slice(0, -1).filter(({ role }) => role !== 'system')) {
    const { least, most } = rangeOfMessage(message)
    dropped += least
    if (dropped > missing) break
    largest = Math.max(largest, most)
  }
  return Math.ceil(largest)
}

/** No server that cuts whole messages reports less than this. One that does is not counting. */
function leastKept({ tools, messages }: ChatRequest): number {
  const kept = messages.filter(({ role }, at) => role === 'system' || at === messages.length - 1)
  return Math.max(rangeOfPart(tools, kept).least, SMALLEST_WINDOW / 8)
}

export interface Evidence {
  sent: ChatRequest
  expected: Range
  reported: number
  /** The server is known to cut without a word. */
  cuts: boolean
  /** The window that the server told or the user stated. */
  given: number | undefined
  /** The largest prompt that the server is known to have read. */
  proven: number
}

export interface Suspicion {
  /** If a part was dropped, the window is below this. */
  below: number
  /** Less was reported than any tokenizer would count. */
  isShort: boolean
}

export function suspect(evidence: Evidence): Suspicion | undefined {
  const { sent, expected, reported, cuts, given, proven } = evidence
  if (reported >= expected.most) return undefined
  const revealed = windowRevealedBy(reported)
  if (!cuts && !revealed && reported < leastKept(sent)) return undefined
  const isShort = reported < expected.least
  const below = reported + largestDroppable(sent, expected.most - reported)
  // A dropped task is too small to miss in the count, but it leaves the count just below the window.
  const from = Math.max(reported, proven, SMALLEST_WINDOW)
  const likelyWindow = cuts && !given ? roundWindowFrom(from) : powerOfTwoFrom(from)
  const isNearWindow = [likelyWindow, given ?? 0].some((window) => window >= from && window < below)
  const isAtWindow = revealed && revealed < expected.most && revealed >= proven
  const mayBeCut = isAtWindow && (cuts || revealed === powerOfTwoFrom(revealed))
  return isShort || isNearWindow || mayBeCut ? { below, isShort } : undefined
}

/** The likeliest window that is at least `from` and less than `below`. If it is too large, the next reply shows that. */
export function guessWindow(from: number, below: number): number {
  const least = Math.max(from, SMALLEST_WINDOW)
  return [powerOfTwoFrom(least), roundWindowFrom(least)].find((window) => window < below) ?? least
}
