/** Finds a safe upper bound for a prompt, asking the server only when a free bound is not good enough. */
import {
  argumentsOfCall,
  type ChatRequest,
  type Message,
  type Tool,
  textOf,
} from '../../protocol/chat.ts'
import type { Count } from '../../servers/server.ts'
import type { Calibration } from './calibration.ts'
import { estimateJson, estimateMessage, estimateReasoning, leastTokens, sum } from './estimate.ts'
import { withoutImages } from './images.ts'

export type Counter = (request: ChatRequest) => Promise<Count | undefined>

/** exact: the server counted. checked: the server confirmed the bound. bounded: by bytes. estimated: with a margin. */
export type Method = 'exact' | 'checked' | 'bounded' | 'estimated'

export interface Size {
  /** The prompt takes at most this. */
  bound: number
  method: Method
}

const TEMPLATE_ALLOWANCE = 1024
const PIECE_ALLOWANCE = 16
const MARGIN = { first: 1.25, calibrated: 1.12, newText: 1.35, checked: 1.08 }
/** An estimate under this share of a bound is trusted, where being wrong cuts nothing and truncates nothing. */
const CLEARLY_WITHIN = 0.8
const BISECTIONS = 4

/** The least that a server should report for a request: templates may leave out reasoning and images. */
export function estimateVisible({ tools, messages }: ChatRequest): number {
  return (
    estimateJson(tools ?? []) +
    sum(messages, (message) => estimateMessage(message) - estimateReasoning(message))
  )
}

const textsOfMessage = (message: Message): string[] => [
  textOf(message),
  ...(message.tool_calls ?? []).map(argumentsOfCall),
]

/** Templates may leave out most of a schema, but not these. */
const textsOfTool = ({ function: definition }: Tool): string[] => [
  String(definition?.description ?? ''),
  ...Object.entries(definition?.parameters?.properties ?? {}).map(
    ([name, schema]) => `${name} ${schema?.description ?? ''}`,
  ),
]

/** Whether texts take more than `tokens` under any tokenizer. */
function surelyExceed(texts: string[], tokens: number): boolean {
  let left = tokens
  return texts.some((text) => {
    left -= leastTokens(text)
    return left < 0
  })
}

const surelyExceeds = ({ tools, messages }: ChatRequest, tokens: number): boolean =>
  surelyExceed([...(tools ?? []).flatMap(textsOfTool), ...messages.flatMap(textsOfMessage)], tokens)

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

  /** For a choice between two requests that will both be measured. Without a server, no margin is added. */
  async isWithin(request: ChatRequest, estimate: number, bound: number): Promise<boolean> {
    const expected = estimate * this.scale
    if (expected < bound * CLEARLY_WITHIN) return true
    if (surelyExceeds(request, bound)) return false
    const { text, images } = withoutImages(request)
    const forText = bound - images * this.imageTokens
    const count = await this.count?.(text)
    return (
      (typeof count === 'number' ? count <= forText : await count?.(forText)) ?? expected <= bound
    )
  }

  /** The size of one text, if the server finds it within `most` and clearly below its estimate. */
  async weigh(
    model: string,
    text: string,
    estimate: number,
    most: number,
  ): Promise<number | undefined> {
    let [low, high] = [leastTokens(text), Math.min(most, Math.floor(estimate * CLEARLY_WITHIN))]
    if (low > high) return undefined
    const count = await this.count?.({ model, messages: [{ role: 'user', content: text }] })
    if (typeof count === 'number') return count <= high ? count : undefined
    if (!(await count?.(high))) return undefined
    for (let step = 0; step < BISECTIONS; step++) {
      const middle = Math.ceil((low + high) / 2)
      if (await count?.(middle)) high = middle
      else low = middle
    }
    return high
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
    const tooLarge = (): undefined => this.learnTooLarge(estimate, limit * MARGIN.checked)
    if (surelyExceeds(text, limit - allowance)) return tooLarge()
    const { known, knownEstimate, fresh } = this.calibration.split(text)
    if (known !== undefined) {
      // A template may drop earlier reasoning once the user speaks again.
      const lasting = known - 2 * sum(text.messages, estimateReasoning)
      const added = text.messages.slice(text.messages.length - fresh.length)
      if (
        expected > limit &&
        surelyExceed(added.flatMap(textsOfMessage), limit - allowance - lasting)
      )
        return tooLarge()
    }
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
      this.scale = Math.min(this.scale, this.calibration.scale)
      return this.verdict({ bound: count + allowance, method: 'exact' }, estimate, limit)
    }
    const hoped = Math.min(limit, Math.ceil(Math.max(ample, expected * MARGIN.checked + 32)))
    for (const bound of count ? new Set([hoped, limit]) : []) {
      const within = await count?.(bound - allowance)
      if (within) return { bound, method: 'checked' }
      if (within === undefined) break
      if (bound === limit) return tooLarge()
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

  /** A prompt of this estimate takes at least `tokens`. */
  learnTooLarge(estimate: number, tokens: number): undefined {
    this.scale = Math.max(this.scale, tokens / estimate)
  }

  private verdict(size: Size, estimate: number, limit: number): Size | undefined {
    return size.bound <= limit ? size : this.learnTooLarge(estimate, size.bound)
  }
}
