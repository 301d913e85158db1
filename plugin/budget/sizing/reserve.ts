/** The room that a request leaves for the reply. */

import type { Purpose } from '../../profile.ts'
import { type ChatRequest, reasoningOf } from '../../protocol/chat.ts'

const LARGEST_DEFAULT_RESERVE = 32_768
const LARGEST_SUMMARY_RESERVE = 8192

export const leastReserve = (window: number): number => Math.ceil(window / 8)

/** Servers other than Ollama do not say whether a model thinks, but its requests and replies do. */
export function showsThinking({ messages, reasoning_effort: effort }: ChatRequest): boolean {
  if (effort) return effort !== 'none'
  return messages.some(reasoningOf)
}

export interface Needs {
  window: number
  purpose: Purpose
  thinks: boolean
  /** The reserve in the settings. */
  chosen: number | undefined
  /** The tokens that every request of the conversation takes. */
  fixed: number
}

export function reserveFor({ window, purpose, thinks, chosen, fixed }: Needs): number {
  // In a crowded window, thinking must leave room for the output that it is about.
  const usual =
    chosen ?? (thinks ? Math.min(window / 4, (window - fixed) / 2, LARGEST_DEFAULT_RESERVE) : 0)
  const summary = purpose === 'compaction' ? Math.min(window / 3, LARGEST_SUMMARY_RESERVE) : 0
  return Math.ceil(Math.max(leastReserve(window), Math.min(usual, window * 0.75), summary))
}

/** After a reply was cut at `cutAt` tokens: twice that, if the window has it beside what must be kept. */
export const largerReserve = (cutAt: number, window: number, kept: number): number =>
  Math.ceil(Math.min(2 * cutAt, (window - kept) * 0.8))

export function capOf({ max_tokens, max_completion_tokens }: ChatRequest): number | undefined {
  return [max_completion_tokens, max_tokens].find((cap) => typeof cap === 'number' && cap > 0)
}

/** Ollama reads only `max_tokens`, and vLLM prefers `max_completion_tokens`, so only the first is sent. */
export function withCap(
  { max_completion_tokens: _other, ...request }: ChatRequest,
  cap: number,
): ChatRequest {
  return { ...request, max_tokens: cap }
}

/** DSH discards a summary that was cut at the limit, so the model is told how much room there is. */
export function withSummaryLimit(request: ChatRequest, tokens: number): ChatRequest {
  const last = request.messages.at(-1)
  if (last?.role !== 'user' || tokens >= LARGEST_SUMMARY_RESERVE / 2) return request
  const text = `Keep the summary under ${Math.floor(tokens / 30) * 10} words.`
  const content = Array.isArray(last.content)
    ? [...last.content, { type: 'text', text }]
    : `${last.content}\n\n${text}`
  return { ...request, messages: request.messages.with(-1, { ...last, content }) }
}
