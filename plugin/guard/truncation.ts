/** Tells from a reply's usage whether the server read less than it was sent. */
import { estimateVisible } from '../budget/sizing/prompt-sizer.ts'
import { type ChatRequest, textOf } from '../protocol/chat.ts'

/** Gateways that do not count report a small constant. */
const LEAST_BELIEVABLE = 256

/** Tokenizers differ most on digits and Chinese. None packs text much tighter than both of these say. */
function leastTokens(sent: ChatRequest, visible: number): number {
  const characters =
    JSON.stringify(sent.tools ?? []).length + sent.messages.map(textOf).join('').length
  return Math.min(visible * 0.7, characters / 6)
}

/** A prompt that was cut to the window is reported at the window's size, give or take a few tokens. */
export function windowRevealedBy(reported: number): number | undefined {
  const round = Math.round(reported / 2048) * 2048
  return round > 0 && Math.abs(reported - round) <= 2 ? round : undefined
}

export function judgeUsage(
  sent: ChatRequest,
  reported: number,
  window: number | undefined,
): 'whole' | 'truncated' | 'uncounted' {
  if (window && Math.abs(reported - window) <= 2) return 'truncated'
  const visible = estimateVisible(sent)
  if (windowRevealedBy(reported) && reported < visible * 0.85) return 'truncated'
  if (reported >= leastTokens(sent, visible)) return 'whole'
  return reported >= LEAST_BELIEVABLE ? 'truncated' : 'uncounted'
}

/** Below the size that failed, but never so low that a false alarm would make the model unusable. */
export function tightenedWindow(
  reported: number,
  sentTokens: number,
  window: number,
  serverSaid: number | undefined,
): number {
  const revealed = windowRevealedBy(reported)
  if (revealed && revealed < window - 2) return revealed
  const floor = serverSaid ? serverSaid * 0.75 : 3072
  return Math.floor(Math.min(window, Math.max(floor, Math.min(window, sentTokens) * 0.85)))
}
