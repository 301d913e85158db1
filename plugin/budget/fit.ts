/** Fits one model's requests to its window. */

import type { HostProfile } from '../profile.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import type { CallChecks } from '../protocol/checks.ts'
import { withNote } from '../protocol/notes.ts'
import type { OwnReply } from '../protocol/own-reply.ts'
import { checksFor } from './checks.ts'
import type { Draft } from './draft.ts'
import { Drafts } from './drafts.ts'
import { type Advice, adviceFor } from './guide/advice.ts'
import { isTiny } from './guide/layout.ts'
import { ownReplyFor } from './guide/own-replies.ts'
import { type Disk, Scene } from './guide/scene.ts'
import { thinOutput } from './guide/thinning.ts'
import { sizeOf } from './history/items.ts'
import type { Wanted } from './memory.ts'
import type { Pins } from './preamble/pins.ts'
import { reduceUntilFits } from './reduce.ts'
import { lossIn, partsOf, type Report, reductionsOf, unmatchedPins } from './report.ts'
import { Calibration } from './sizing/calibration.ts'
import { estimateText, MESSAGE_OVERHEAD } from './sizing/estimate.ts'
import { type Counter, PromptSizer, type Size } from './sizing/prompt-sizer.ts'
import {
  capOf,
  largerReserve,
  leastReserve,
  reserveFor,
  showsThinking,
  withCap,
  withSummaryLimit,
} from './sizing/reserve.ts'
import { isSummaryDue } from './summary.ts'

export { PREAMBLE_SHARE } from './drafts.ts'

/** From here a request with a quarter of the window to spare is left alone, however large its preamble. */
const ROOMY_WINDOW = 32_768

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
  disk?: Disk
  /** The model's size, if that is known. */
  parameters?: number
}

export interface Fit extends Partial<CallChecks> {
  /** Missing when what must be kept does not fit. */
  request?: ChatRequest
  report: Report
  /** The unscaled estimate of the prompt, to set beside what the server reports. */
  estimate: number
  summaryDue: boolean
  /** A reply so plain that the model need not be asked for it. */
  ownReply?: OwnReply
}

/** The least that the reply gets, and the most. */
interface ReplyRoom {
  reserve: number
  cap: number
}

const likeliest = ({ bound, method }: Size, estimate: number): number =>
  method === 'exact' ? bound : Math.min(estimate, bound)

export class Budget {
  readonly calibration = new Calibration()
  private readonly profile: HostProfile
  private readonly settings: BudgetSettings
  private drafts: Drafts | undefined

  constructor(profile: HostProfile, settings: BudgetSettings) {
    this.profile = profile
    this.settings = settings
  }

  async fit(request: ChatRequest, conditions: Conditions): Promise<Fit> {
    const { window, count, correction } = conditions
    const forTiny = isTiny(conditions.parameters)
    if (this.drafts?.window !== window || this.drafts.forTiny !== forTiny)
      this.drafts = new Drafts(this.profile, this.settings, window, forTiny)
    const sizer = new PromptSizer(this.calibration, count, this.settings.imageTokens)
    const { draft, isNew, showsMore, lastReply, remember } = await this.drafts.open(request, sizer)
    const { purpose, preamble, history } = draft
    const originalTokens = (): number => preamble.at(0).tokens + history.originalTokens
    let { reserve, cap } = this.replyRoom(draft, conditions, lastReply)
    if (isNew && draft.choices.depth > 0 && window >= ROOMY_WINDOW) {
      const withRoomToSpare = window * 0.75 - reserve
      if (await sizer.isWithin(request, originalTokens(), withRoomToSpare))
        draft.choose({ depth: 0 })
    }

    const scene = new Scene(draft, conditions.disk, forTiny && draft.isGuided)
    if (scene.isTiny) thinOutput(scene)
    const advice: Advice = draft.isGuided
      ? adviceFor(scene, correction?.note)
      : { text: correction?.note }
    const note = advice.text
    const noteTokens = note ? estimateText(note) + MESSAGE_OVERHEAD : 0
    let candidate = request
    const measure = (borrowed = 0): Promise<Size | undefined> => {
      candidate = draft.render()
      if (purpose === 'compaction' && !draft.isUnchanged)
        candidate = withSummaryLimit(candidate, reserve)
      if (note) candidate = withNote(candidate, note, advice.standsAlone)
      const [limit, ample] = [window - reserve + borrowed, window - Math.max(cap, reserve)]
      return sizer.measure(candidate, draft.tokens + noteTokens, limit, ample)
    }
    let size = await measure()
    // A note that is all that is new borrows from the reserve, rather than change what comes before it.
    if (!size && correction && !correction.moreRoom && !showsMore)
      size = await measure(Math.ceil(Math.min(noteTokens * 1.5, reserve / 3)))
    size ??= await reduceUntilFits(draft, sizer, window - reserve - noteTokens, measure)
    if (!size) {
      // A refusal must not rest on more reserve than the least.
      sizer.scale = Math.min(1, this.calibration.scale)
      const wasLeast = reserve <= leastReserve(window)
      reserve = leastReserve(window)
      if (!wasLeast) size = await measure()
    }

    const estimate = draft.tokens + noteTokens
    const likely = Math.round(estimate * sizer.scale)
    const after = size ? likeliest(size, likely) : Math.max(likely, window - reserve + 1)
    const reply = size ? Math.min(cap, window - size.bound) : 0
    const scale = after / estimate
    const wanted: Wanted = { tools: [], changes: [] }
    if (size && purpose === 'chat') remember(reply, wanted)
    const parts = partsOf(draft, scale)
    return {
      request: size && withCap(candidate, reply),
      estimate,
      summaryDue: purpose === 'chat' && isSummaryDue(draft, window, (window - reserve) / scale),
      ownReply: ownReplyFor(scene),
      ...checksFor(scene, note, wanted),
      report: {
        purpose,
        outcome: size ? (draft.isUnchanged ? 'unchanged' : 'fitted') : 'refused',
        window,
        before: Math.round((originalTokens() + noteTokens) * scale),
        after,
        method: size?.method ?? 'estimated',
        reserve,
        reply,
        parts,
        reductions: reductionsOf(draft),
        lost: size && purpose !== 'title' ? lossIn(draft.quoted ?? history) : undefined,
        unmatchedPins: purpose === 'chat' ? unmatchedPins(parts, this.settings) : undefined,
      },
    }
  }

  private replyRoom(
    draft: Draft,
    conditions: Conditions,
    lastReply: number | undefined,
  ): ReplyRoom {
    const { request, purpose, history } = draft
    const { window, replyCap, correction } = conditions
    const { scale } = this.calibration
    const thinks = conditions.thinks || showsThinking(request)
    const fixed = (draft.shape.tokens + history.fixedTokens) * scale
    const reserve = reserveFor({
      window,
      purpose,
      thinks,
      fixed,
      chosen: this.settings.replyReserve,
    })
    const cap = Math.max(capOf(request) ?? window, replyCap ?? 0)
    // Ollama ignores the small cap that DSH sends for a title; held to it, a thinking model would never answer.
    if (purpose === 'title' && thinks) return { reserve, cap: Math.max(cap, reserve) }
    if (!correction?.moreRoom) return { reserve, cap }

    const largerCap = replyCap === undefined ? window : cap
    const lasting = sizeOf([...history.userMemory, ...history.modelMemory]) * scale
    const larger = largerReserve(lastReply ?? Math.min(cap, reserve), window, fixed + lasting)
    return { reserve: Math.max(reserve, Math.min(larger, largerCap)), cap: largerCap }
  }
}
