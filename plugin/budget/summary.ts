/** Decides when the host's own summary is worth its prefill. The host acts on it between user turns. */
import type { Draft } from './draft.ts'
import { sum } from './sizing/estimate.ts'

/** From here a summary is small beside the window, and keeps more of the work than records do. */
const LARGE_WINDOW = 65_536

/** Stored history past the window by this much slows the host down on every step. */
const MOST_HIDDEN_TOKENS = 128_000

/** What follows a summary must amount to several turns before the next, so summaries never come in a row. */
const LEAST_TURNS = 3

export function isSummaryDue(draft: Draft, window: number, budget: number): boolean {
  const { items, originalTokens } = draft.history
  if (originalTokens > window + MOST_HIDDEN_TOKENS) return true
  if (window >= LARGE_WINDOW) return originalTokens > budget - draft.shape.tokens

  // Eviction frees tool output, but not what was said. The first turn is left out, since it may be a summary.
  const answers = items.filter(({ kind }) => kind === 'answer')
  const said = items.filter(
    ({ kind, position }) =>
      (kind === 'words' || kind === 'answer') && position > (answers[0]?.position ?? 0),
  )
  return (
    answers.length >= LEAST_TURNS &&
    sum(said, ({ tokens }) => tokens) > (budget - draft.shape.tokens) / 2
  )
}
