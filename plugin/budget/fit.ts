/** Fits one model's requests to its window: settles the preamble, then climbs the ladder until the request fits. */
import type { ChatRequest } from '../chat.ts'
import type { Dialect } from './dialect.ts'
import { Draft } from './draft.ts'
import { estimateText } from './estimate.ts'
import { Calibration, type Counter, Gauge, type Size } from './gauge.ts'
import { latestSkillList, readItems } from './history.ts'
import { CHAT_LADDER, ONE_OFF_LADDER } from './ladder.ts'
import { Memory } from './memory.ts'
import { leadingSystem, type Pins, Preamble, type Source } from './preamble.ts'
import { capOf, leastReserve, reserveFor, showsThinking, withCap, withSummaryLimit } from './reply.ts'
import { partsOf, type Report, reductionsOf } from './report.ts'
import { isSummaryDue } from './summary.ts'

export const PREAMBLE_SHARE = 0.4
const PREAMBLES = 8
const PASSES = 2
/** A rung runs again when the server finds its result larger than estimated. */
const TRIES_PER_RUNG = 8

export interface BudgetSettings extends Pins {
  replyReserve?: number
  imageTokens: number
}

export interface Conditions {
  window: number
  thinks?: boolean
  /** The cap that the user chose, where the host sends a lower one. */
  replyCap?: number
  count?: Counter
}

export interface Fit {
  /** Missing when what must be kept does not fit. */
  request?: ChatRequest
  report: Report
  /** The unscaled estimate of the prompt, to set beside what the server reports. */
  estimate: number
  summaryDue: boolean
}

export class Budget {
  readonly calibration = new Calibration()
  private readonly dialect: Dialect
  private readonly settings: BudgetSettings
  private window = 0
  private memory = new Memory()
  private readonly preambles = new Map<string, Preamble>()

  constructor(dialect: Dialect, settings: BudgetSettings) {
    this.dialect = dialect
    this.settings = settings
  }

  async fit(request: ChatRequest, conditions: Conditions): Promise<Fit> {
    const { window, count } = conditions
    const { draft, remember } = await this.draftOf(request, conditions)
    const { purpose } = draft
    const thinks = conditions.thinks || showsThinking(request)
    const fixed = (draft.shape.tokens + draft.alwaysKeptTokens) * this.calibration.scale
    let reserve = reserveFor({ window, purpose, thinks, fixed, chosen: this.settings.replyReserve })
    const chosen = Math.max(capOf(request) ?? window, conditions.replyCap ?? 0)
    // Ollama ignores the small cap that DSH sends for a title; held to it, a thinking model would never answer.
    const cap = purpose === 'title' && thinks ? Math.max(chosen, reserve) : chosen

    const gauge = new Gauge(this.calibration, count, this.settings.imageTokens)
    let candidate = request
    const measure = (): Promise<Size | undefined> => {
      candidate = draft.render()
      if (purpose === 'compaction' && !draft.isUnchanged) candidate = withSummaryLimit(candidate, reserve)
      return gauge.measure(candidate, draft.tokens, window - reserve, window - Math.max(cap, reserve))
    }
    let size = await climb(draft, gauge, window - reserve, measure)
    if (!size) {
      // A refusal must not rest on an estimate, nor on more reserve than the least.
      reserve = leastReserve(window)
      gauge.scale = Math.min(1, this.calibration.scale)
      if (draft.tokens < window * 2) size = await measure()
    }
    if (size && purpose === 'chat') remember()

    const estimate = draft.tokens
    const likely = Math.round(estimate * gauge.scale)
    const after = size ? likeliest(size, likely) : Math.max(likely, window - reserve + 1)
    const reply = size ? Math.min(cap, window - size.bound) : 0
    const scale = after / estimate
    return {
      request: size && withCap(candidate, reply),
      estimate,
      summaryDue: purpose === 'chat' && isSummaryDue(draft, window, (window - reserve) / scale),
      report: {
        purpose,
        outcome: size ? (draft.isUnchanged ? 'unchanged' : 'fitted') : 'refused',
        window,
        before: Math.round((draft.preamble.at(0).tokens + draft.originalHistoryTokens) * scale),
        after,
        method: size?.method ?? 'estimated',
        reserve,
        reply,
        parts: partsOf(draft, scale),
        reductions: reductionsOf(draft),
      },
    }
  }

  /** The request with the reductions that its conversation already had. */
  private async draftOf(request: ChatRequest, conditions: Conditions): Promise<{ draft: Draft; remember(): void }> {
    const { dialect } = this
    const { window } = conditions
    if (window !== this.window) {
      this.window = window
      this.memory = new Memory()
      this.preambles.clear()
    }
    const purpose = dialect.purposeOf(request)
    const memory = purpose === 'chat' ? this.memory : new Memory()
    const system = leadingSystem(request.messages)
    const messages = request.messages.slice(system.length)
    const { keys, known, earlier, items } = memory.recall(messages)
    readItems(items, messages, known, { dialect, imageTokens: this.settings.imageTokens })

    const skillList = latestSkillList(items)?.text ?? ''
    const preamble = this.preambleOf({ system, tools: request.tools ?? [], skillList })
    preamble.settledDepth ??= await this.settle(preamble, request, conditions)
    const depth = earlier?.preamble === preamble ? earlier.depth : preamble.settledDepth
    const draft = new Draft({ request, dialect, purpose, window, preamble, depth, items })
    return { draft, remember: () => memory.keep({ keys, items, preamble, depth: draft.depth }) }
  }

  private preambleOf(source: Source): Preamble {
    const key = JSON.stringify(source)
    const preamble = this.preambles.get(key) ?? new Preamble(source, this.dialect, this.settings, this.window)
    this.preambles.delete(key)
    this.preambles.set(key, preamble)
    for (const oldest of [...this.preambles.keys()].slice(0, -PREAMBLES)) this.preambles.delete(oldest)
    return preamble
  }

  /** The depth at which the preamble takes its share of the window. Only a close call is put to the server. */
  private async settle(preamble: Preamble, request: ChatRequest, { window, count }: Conditions): Promise<number> {
    const share = Math.floor(window * PREAMBLE_SHARE)
    const { scale } = this.calibration
    const { system, tokens, skillList } = preamble.at(0)
    const expected = (tokens - estimateText(skillList)) * scale
    const isClose = Math.abs(expected - share) < share * 0.2
    const counted = isClose
      ? await count?.({ ...request, messages: [...system, { role: 'user', content: '.' }] })
      : undefined
    const within = typeof counted === 'number' ? counted <= share : await counted?.(share)
    return (within ?? expected <= share) ? 0 : preamble.depthFor(share / scale, 1)
  }
}

const likeliest = ({ bound, method }: Size, estimate: number): number =>
  method === 'exact' ? bound : Math.min(estimate, bound)

/** Applies reductions until `measure` finds the draft within `limit`. */
async function climb(
  draft: Draft,
  gauge: Gauge,
  limit: number,
  measure: () => Promise<Size | undefined>,
): Promise<Size | undefined> {
  const check = async (): Promise<Size | undefined> => (gauge.mayFit(draft.tokens, limit) ? measure() : undefined)
  let size = await check()
  for (let pass = 0; pass < PASSES; pass++) {
    for (const rung of draft.purpose === 'chat' ? CHAT_LADDER : ONE_OFF_LADDER) {
      for (let tries = 0; !size && tries < TRIES_PER_RUNG; tries++) {
        const before = draft.tokens
        rung(draft, gauge.budgetFor(limit))
        if (draft.tokens === before) break
        size = await check()
      }
    }
  }
  return size
}
