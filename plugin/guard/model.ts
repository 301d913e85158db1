/** The budget at work on one model of one server: finds the window, fits, and learns from what comes back. */

import { Budget, type Correction, type Fit } from '../budget/fit.ts'
import type { Calibration } from '../budget/sizing/calibration.ts'
import { sum } from '../budget/sizing/estimate.ts'
import { withoutImages } from '../budget/sizing/images.ts'
import { type Counter, estimateVisible } from '../budget/sizing/prompt-sizer.ts'
import type { ModelSettings } from '../config.ts'
import { disk } from '../files/disk.ts'
import type { HostProfile } from '../profile.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import { type ServerClient, Unreachable } from '../servers/client.ts'
import { parametersIn } from '../servers/model-size.ts'
import type { Overflow } from '../servers/overflow.ts'
import type { LoadedModel, Server } from '../servers/server.ts'
import { Assumptions, type Check } from './exchange/beside.ts'
import { Queue } from './exchange/queue.ts'
import { Lesson } from './lesson.ts'
import type { Situation } from './messages.ts'
import { guessWindow, powerOfTwoFrom, SMALLEST_WINDOW } from './truncation.ts'
import { type Window, WindowFinder } from './window.ts'

/** How much larger than thought a prompt is taken to be, when the server says only that it did not fit. */
const MISJUDGED = 1.3

/** What the host's own settings say of a model. */
export interface Declared {
  window?: number
  replyCap?: number
}

/** A server that stops answering is asked no more for this request, and the estimate takes over. */
export function counterFor(
  server: Server | undefined,
  client: ServerClient,
  loaded: LoadedModel | undefined,
): Counter {
  let answering = true
  const ask = async <Answer>(
    question: () => Promise<Answer> | undefined,
  ): Promise<Answer | undefined> => {
    try {
      return answering ? await question() : undefined
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error
      answering = false
      return undefined
    }
  }
  return async (request) => {
    const count = await ask(() => loaded && server?.count?.(client, request))
    return typeof count === 'function' ? (bound) => ask(() => count(bound)) : count
  }
}

export interface Fitting {
  client: ServerClient
  declared: Declared
  correction: Correction | undefined
  suit(request: ChatRequest): ChatRequest
  /** When the server's word on the size is had. */
  counts: 'first' | 'beside' | 'never'
}

export class GuardedModel {
  readonly finder: WindowFinder
  /** The window of the latest request. */
  window: Window | undefined
  /** A reply held reasoning. */
  thinks = false
  /** Requests that run at once share one window. */
  readonly sharesWindow = new Lesson<true>()
  /** The server's usage does not follow the request. */
  readonly miscounts = new Lesson<true>()
  /** The requests at the server or waiting for it, by the tokens that each needs. */
  readonly running = new Queue<number>(
    (sizes) => !this.sharesWindow.value || sum(sizes, (size) => size) <= (this.window?.tokens ?? 0),
  )
  private readonly largestRead = new Lesson<number>()
  private readonly hadFalseAlarm = new Lesson<true>()
  private readonly name: string
  private readonly profile: HostProfile
  private readonly settings: ModelSettings
  private readonly budget: Budget

  constructor(name: string, profile: HostProfile, settings: ModelSettings) {
    this.name = name
    this.profile = profile
    this.settings = settings
    this.finder = new WindowFinder(name)
    this.budget = new Budget(profile, settings)
  }

  get situation(): Situation {
    const { server, signer, loaded } = this.finder
    return {
      model: this.name,
      server: server?.kind,
      hidden: signer?.name,
      source: this.window?.source,
      trained: loaded?.trained,
    }
  }

  get calibration(): Calibration {
    return this.budget.calibration
  }

  get imageTokens(): number {
    return this.settings.imageTokens
  }

  /** The window that the server told or the user stated. */
  get givenWindow(): number | undefined {
    return this.finder.isTold ? this.finder.loaded?.window : this.settings.window
  }

  /** The window is at least this. */
  get proven(): number {
    return Math.max(this.largestRead.value ?? 0, SMALLEST_WINDOW)
  }

  /** A short request for a title fits any window, so no model is loaded to ask about it. */
  isSlight(request: ChatRequest): boolean {
    return (
      this.profile.purposeOf(request) === 'title' && estimateVisible(request) <= SMALLEST_WINDOW / 2
    )
  }

  /** Has no fit when the window is unknown. With `check`, the fit holds only if that says yes. */
  async fit(request: ChatRequest, fitting: Fitting): Promise<{ fit?: Fit; check?: Check }> {
    const { client, declared, correction, suit, counts } = fitting
    const { server, loaded, failure } = this.finder
    this.window = this.finder.current(this.settings.window, declared.window)
    if (!this.window) return {}
    const window = this.window.tokens
    const counter = counterFor(failure || counts === 'never' ? undefined : server, client, loaded)
    const count: Counter = (candidate) => counter(suit(candidate))
    const assumptions = new Assumptions(this.calibration, window)
    const mayAssume = counts === 'beside' && server?.checksBeside && !withoutImages(request).images
    const fit = await this.budget.fit(request, {
      correction,
      window,
      thinks: this.thinks || loaded?.thinks,
      replyCap: declared.replyCap,
      count: mayAssume ? assumptions.over(count) : count,
      disk,
      parameters: parametersIn(String(loaded?.size || this.name)),
    })
    return assumptions.settle(fit)
  }

  learnFromOverflow(
    { window, promptTokens }: Overflow,
    sent: ChatRequest,
    fit: Fit | undefined,
  ): void {
    const fittedTo = fit?.report.window ?? Number.POSITIVE_INFINITY
    const size = fit?.report.after ?? estimateVisible(sent)
    // An error with no number says only that the window is below the prompt.
    const tokens =
      window ??
      this.givenWindow ??
      guessWindow(Math.max(this.proven, powerOfTwoFrom(size) / 2), fittedTo)
    if (tokens < fittedTo) this.finder.teach({ tokens, source: 'error' })
    else if (fit) this.learnMisjudged(fit, promptTokens)
  }

  /** The window is at least `from`, and less than `below`. Returns the one that now holds. */
  learnFromTruncation(from: number, below: number, fit: Fit | undefined): number {
    const least = this.proven < below ? Math.max(from, this.proven) : from
    this.largestRead.learn(least)
    const fittedTo = fit?.report.window ?? Number.POSITIVE_INFINITY
    const mayBeRight = fittedTo < below && (fittedTo === this.givenWindow || fittedTo < least * 1.1)
    if (fit && mayBeRight) {
      this.learnMisjudged(fit)
      return fittedTo
    }
    const tokens = guessWindow(least, Math.min(below, fittedTo))
    this.finder.teach({ tokens, source: 'truncation' })
    return tokens
  }

  /** Takes the `prompt_tokens` of a request that was read whole. */
  learnFromUsage(sent: ChatRequest, fit: Fit | undefined, reported: number): void {
    this.calibration.learn(sent, reported, fit?.estimate ?? estimateVisible(sent))
    this.learnRead(reported)
  }

  /** A low count proved to be of a whole request. Some gateways leave cached tokens out, and an experiment may be paid for. */
  learnFalseAlarm(): void {
    if (this.hadFalseAlarm.value) this.miscounts.learn(true)
    this.hadFalseAlarm.learn(true)
  }

  learnRead(tokens: number): void {
    if (tokens >= this.proven) this.largestRead.learn(tokens)
  }

  /** The window was right, so the size was not. */
  private learnMisjudged({ report, estimate }: Fit, promptTokens?: number): void {
    const least = Math.max(report.window - report.reply + 1, report.after)
    this.calibration.forgetCounts()
    this.calibration.learnScale(
      promptTokens ? Math.max(promptTokens, least) : least * MISJUDGED,
      estimate,
    )
  }
}
