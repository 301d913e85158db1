/** Fits one model's requests to its window: settles the preamble, then applies reductions until the request fits. */

import type { HostProfile } from '../profile.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import type { JsonObject } from '../protocol/json.ts'
import { withNote } from '../protocol/notes.ts'
import { Draft } from './draft.ts'
import { latestSkillList, readItems } from './history/items.ts'
import { Memory } from './memory.ts'
import { leadingSystem, type Pins, Preamble, type Source } from './preamble/preamble.ts'
import { CHAT_REDUCTIONS, ONE_OFF_REDUCTIONS } from './reductions.ts'
import { partsOf, type Report, reductionsOf } from './report.ts'
import { estimateText } from './sizing/estimate.ts'
import { Calibration, type Counter, PromptSizer, type Size } from './sizing/prompt-sizer.ts'
import {
  capOf,
  leastReserve,
  reserveFor,
  showsThinking,
  withCap,
  withSummaryLimit,
} from './sizing/reserve.ts'
import { isSummaryDue } from './summary.ts'

export const PREAMBLE_SHARE = 0.4
const PREAMBLES = 8
const PASSES = 2
/** A reduction runs again when the server finds its result larger than estimated. */
const TRIES_PER_REDUCTION = 8

export interface BudgetSettings extends Pins {
  replyReserve?: number
  imageTokens: number
}

/** Why a request is sent again within one step. */
export interface Correction {
  /** Said to the model at the very end of the request. It is never remembered. */
  note: string
  /** The last reply was cut at its limit. */
  moreRoom?: boolean
}

export interface Conditions {
  correction?: Correction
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
  /**
   * What to tell the model if a call rests on something that this request hid from it.
   * The conversation's next fit then shows that thing.
   */
  objectTo?(tool: string, input: JsonObject): string | undefined
}

export class Budget {
  readonly calibration = new Calibration()
  private readonly profile: HostProfile
  private readonly settings: BudgetSettings
  private window = 0
  private memory = new Memory()
  private readonly preambles = new Map<string, Preamble>()

  constructor(profile: HostProfile, settings: BudgetSettings) {
    this.profile = profile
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

    const sizer = new PromptSizer(this.calibration, count, this.settings.imageTokens)
    let candidate = request
    const measure = (): Promise<Size | undefined> => {
      candidate = draft.render()
      if (purpose === 'compaction' && !draft.isUnchanged)
        candidate = withSummaryLimit(candidate, reserve)
      if (conditions.correction) candidate = withNote(candidate, conditions.correction.note)
      return sizer.measure(
        candidate,
        draft.tokens,
        window - reserve,
        window - Math.max(cap, reserve),
      )
    }
    let size = await reduceUntilFits(draft, sizer, window - reserve, measure)
    if (!size) {
      // A refusal must not rest on an estimate, nor on more reserve than the least.
      reserve = leastReserve(window)
      sizer.scale = Math.min(1, this.calibration.scale)
      if (draft.tokens < window * 2) size = await measure()
    }
    if (size && purpose === 'chat') remember()

    const estimate = draft.tokens
    const likely = Math.round(estimate * sizer.scale)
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
  private async draftOf(
    request: ChatRequest,
    conditions: Conditions,
  ): Promise<{ draft: Draft; remember(): void }> {
    const { profile } = this
    const { window } = conditions
    if (window !== this.window) {
      this.window = window
      this.memory = new Memory()
      this.preambles.clear()
    }
    const purpose = profile.purposeOf(request)
    const memory = purpose === 'chat' ? this.memory : new Memory()
    const system = leadingSystem(request.messages)
    const messages = request.messages.slice(system.length)
    const { keys, known, earlier, items } = memory.recall(messages)
    readItems(items, messages, known, { profile, imageTokens: this.settings.imageTokens })

    const skillList = latestSkillList(items)?.text ?? ''
    const preamble = this.preambleOf({ system, tools: request.tools ?? [], skillList })
    preamble.settledDepth ??= await this.settle(preamble, request, conditions)
    const depth = earlier?.preamble === preamble ? earlier.depth : preamble.settledDepth
    const draft = new Draft({ request, profile, purpose, window, preamble, depth, items })
    return { draft, remember: () => memory.keep({ keys, items, preamble, depth: draft.depth }) }
  }

  private preambleOf(source: Source): Preamble {
    const key = JSON.stringify(source)
    const preamble =
      this.preambles.get(key) ?? new Preamble(source, this.profile, this.settings, this.window)
    this.preambles.delete(key)
    this.preambles.set(key, preamble)
    for (const oldest of [...this.preambles.keys()].slice(0, -PREAMBLES))
      this.preambles.delete(oldest)
    return preamble
  }

  /** The depth at which the preamble takes its share of the window. Only a close call is put to the server. */
  private async settle(
    preamble: Preamble,
    request: ChatRequest,
    { window, count }: Conditions,
  ): Promise<number> {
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
async function reduceUntilFits(
  draft: Draft,
  sizer: PromptSizer,
  limit: number,
  measure: () => Promise<Size | undefined>,
): Promise<Size | undefined> {
  const check = async (): Promise<Size | undefined> =>
    sizer.mayFit(draft.tokens, limit) ? measure() : undefined
  let size = await check()
  for (let pass = 0; pass < PASSES; pass++) {
    for (const reduction of draft.purpose === 'chat' ? CHAT_REDUCTIONS : ONE_OFF_REDUCTIONS) {
      for (let tries = 0; !size && tries < TRIES_PER_REDUCTION; tries++) {
        const before = draft.tokens
        reduction(draft, sizer.budgetFor(limit))
        if (draft.tokens === before) break
        size = await check()
      }
    }
  }
  return size
}
