/** Finds a safe upper bound for a prompt, asking the server only when a free bound is not good enough. */
import type { ChatRequest, Message } from '../../protocol/chat.ts'
import type { Count } from '../../servers/server.ts'
import { isImage } from '../history/items.ts'
import { estimateJson, estimateMessage, estimateReasoning, sum } from './estimate.ts'

export type Counter = (request: ChatRequest) => Promise<Count | undefined>

/** exact: the server counted. checked: the server confirmed the bound. bounded: by bytes. estimated: with a margin. */
export type Method = 'exact' | 'checked' | 'bounded' | 'estimated'

export interface Size {
  /** The prompt takes at most this. */
  bound: number
  method: Method
}

/** A prompt that the server reported the size of. */
interface Anchor {
  pieces: string[]
  tokens: number
  estimate: number
}

const TEMPLATE_ALLOWANCE = 1024
const PIECE_ALLOWANCE = 16
const MARGIN = { first: 1.25, calibrated: 1.12, newText: 1.35, checked: 1.08 }
const ANCHORS = 8

export function withoutImages(request: ChatRequest): { text: ChatRequest; images: number } {
  let images = 0
  const messages = request.messages.map((message): Message => {
    if (!Array.isArray(message.content) || !message.content.some(isImage)) return message
    const parts = message.content.filter((part) => !isImage(part))
    images += message.content.length - parts.length
    return { ...message, content: parts.length ? parts : '' }
  })
  return { text: { ...request, messages }, images }
}

const piecesOf = ({ tools, messages }: ChatRequest): string[] =>
  [tools ?? [], ...messages].map((piece) => JSON.stringify(piece))

/** The least that a server should report for a request: templates may leave out reasoning and images. */
export function estimateVisible({ tools, messages }: ChatRequest): number {
  return (
    estimateJson(tools ?? []) +
    sum(messages, (message) => estimateMessage(message) - estimateReasoning(message))
  )
}

/** What one model's counts have taught so far. */
export class Calibration {
  /** Real tokens for each estimated one. */
  scale = 1
  measured = false
  private anchors: Anchor[] = []

  learnScale(tokens: number, estimate: number): void {
    // A tiny prompt is mostly template, and says little about a large one.
    if (estimate < 500) return
    this.scale = Math.min(3, Math.max(0.6, tokens / estimate))
    this.measured = true
  }

  /** Takes the `prompt_tokens` of a request that is known not to have been truncated. */
  learn(sent: ChatRequest, tokens: number, estimate: number): void {
    const { text, images } = withoutImages(sent)
    if (images) return
    this.learnScale(tokens, estimate)
    const pieces = piecesOf(text)
    this.anchors = [
      { pieces, tokens, estimate },
      ...this.anchors.filter((old) => !startsWith(pieces, old)),
    ].slice(0, ANCHORS)
  }

  forgetCounts(): void {
    this.anchors = []
  }

  /** The known size of the longest unchanged start of a request, and the pieces that follow it. */
  split(request: ChatRequest): {
    known: number | undefined
    knownEstimate: number
    fresh: string[]
  } {
    const pieces = piecesOf(request)
    const anchor = this.anchors.find((candidate) => startsWith(pieces, candidate))
    return {
      known: anchor?.tokens,
      knownEstimate: anchor?.estimate ?? 0,
      fresh: pieces.slice(anchor?.pieces.length),
    }
  }
}

const startsWith = (pieces: string[], anchor: Anchor): boolean =>
  anchor.pieces.every((piece, index) => piece === pieces[index])

export class PromptSizer {
  /** Starts from the calibration and rises whenever this request proves larger than expected. */
  scale: number
  private readonly calibration: Calibration
  private readonly count: Counter | undefined
  private readonly imageTokens: number

  constructor(calibration: Calibration, count: Counter | undefined, imageTokens: number) {
    this.calibration = calibration
    this.count = count
    this.imageTokens = imageTokens
    this.scale = calibration.scale
  }

  /** Whether the estimate is close enough to the limit to be worth measuring. */
  mayFit(estimate: number, limit: number): boolean {
    return estimate * this.scale <= limit * (this.calibration.measured ? 1.1 : 1.25)
  }

  /** The estimate to aim for. It leaves some slack, so that the first measurement usually passes. */
  budgetFor(limit: number): number {
    return (limit / this.scale) * 0.97
  }

  /**
   * The size of a request if it is within `limit`. A bound up to `ample` is as good as a count,
   * since it leaves the reply all that it can use.
   */
  async measure(
    request: ChatRequest,
    estimate: number,
    limit: number,
    ample: number,
  ): Promise<Size | undefined> {
    const expected = estimate * this.scale
    const { text, images } = withoutImages(request)
    const allowance = images * this.imageTokens
    const { known, knownEstimate, fresh } = this.calibration.split(text)
    // No token is shorter than a byte.
    const free =
      (known ?? TEMPLATE_ALLOWANCE) +
      allowance +
      sum(fresh, (piece) => Buffer.byteLength(piece) + PIECE_ALLOWANCE)
    const bounded: Size | undefined = free <= limit ? { bound: free, method: 'bounded' } : undefined
    if (bounded && free <= Math.max(ample, expected + (limit - expected) / 3)) return bounded

    const count = await this.count?.(text)
    if (typeof count === 'number') {
      this.calibration.learnScale(count, estimate - allowance)
      return this.verdict({ bound: count + allowance, method: 'exact' }, estimate, limit)
    }
    const hoped = Math.min(limit, Math.ceil(Math.max(ample, expected * MARGIN.checked + 32)))
    for (const bound of count ? new Set([hoped, limit]) : []) {
      const within = await count?.(bound - allowance)
      if (within) return { bound, method: 'checked' }
      if (within === undefined) break
      if (bound === limit)
        return this.verdict({ bound: limit * MARGIN.checked, method: 'checked' }, estimate, limit)
    }

    const margin = this.calibration.measured ? MARGIN.calibrated : MARGIN.first
    const calibrated = estimate * this.calibration.scale
    const added = Math.max(calibrated - (known ?? 0), estimate - knownEstimate)
    const guess =
      known === undefined
        ? Math.max(calibrated, estimate * 0.9) * margin
        : known + added * MARGIN.newText
    return this.verdict(
      { bound: Math.min(free, Math.ceil(guess)), method: 'estimated' },
      estimate,
      limit,
    )
  }

  private verdict(size: Size, estimate: number, limit: number): Size | undefined {
    if (size.bound <= limit) return size
    this.scale = Math.max(this.scale, size.bound / estimate)
    return undefined
  }
}
