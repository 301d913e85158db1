/** The budget at work on one model of one server: finds the window, fits, and learns from what comes back. */

import { Budget, type Correction, type Fit } from '../budget/fit.ts'
import type { Counter } from '../budget/sizing/prompt-sizer.ts'
import type { ModelSettings } from '../config.ts'
import type { HostProfile } from '../profile.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import { type ServerClient, Unreachable } from '../servers/client.ts'
import type { Overflow } from '../servers/overflow.ts'
import type { LoadedModel, Server } from '../servers/server.ts'
import type { Situation } from './messages.ts'
import { judgeUsage, tightenedWindow, windowRevealedBy } from './truncation.ts'
import { type Window, WindowFinder } from './window.ts'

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

export class GuardedModel {
  readonly finder: WindowFinder
  /** The window of the latest request. */
  window: Window | undefined
  /** A reply held reasoning. */
  thinks = false
  private readonly name: string
  private readonly settings: ModelSettings
  private readonly budget: Budget

  constructor(name: string, profile: HostProfile, settings: ModelSettings) {
    this.name = name
    this.settings = settings
    this.finder = new WindowFinder(name)
    this.budget = new Budget(profile, settings)
  }

  get situation(): Situation {
    return { model: this.name, server: this.finder.server?.kind, source: this.window?.source }
  }

  /** Resolves to nothing when the window is unknown. */
  async fit(
    request: ChatRequest,
    client: ServerClient,
    declared: Declared,
    correction: Correction | undefined,
    suit: (request: ChatRequest) => ChatRequest,
  ): Promise<Fit | undefined> {
    const { server, loaded, failure } = this.finder
    this.window = this.finder.current(this.settings.window, declared.window)
    if (!this.window) return undefined
    const count = counterFor(failure ? undefined : server, client, loaded)
    return this.budget.fit(request, {
      correction,
      window: this.window.tokens,
      thinks: this.thinks || loaded?.thinks,
      replyCap: declared.replyCap,
      count: (candidate) => count(suit(candidate)),
    })
  }

  learnFromOverflow({ window, promptTokens }: Overflow, fit: Fit | undefined): void {
    const { calibration } = this.budget
    const fittedTo = fit?.report.window ?? Number.POSITIVE_INFINITY
    if (window < fittedTo) this.finder.teach({ tokens: window, source: 'error' })
    else if (fit) {
      // The window was right, so the size was not.
      calibration.forgetCounts()
      const least = Math.max(window - fit.report.reply + 1, fit.report.after)
      calibration.learnScale(
        promptTokens ? Math.max(promptTokens, least) : least * 1.3,
        fit.estimate,
      )
    }
  }

  /** Takes a reply's `prompt_tokens`. If they show truncation, returns the tighter window, where one is known. */
  learnFromUsage(
    sent: ChatRequest,
    fit: Fit | undefined,
    reported: number,
  ): { tightened?: number } | undefined {
    const verdict = judgeUsage(sent, reported, fit?.report.window)
    if (fit && verdict === 'whole') this.budget.calibration.learn(sent, reported, fit.estimate)
    if (verdict !== 'truncated') return undefined
    const tightened = fit
      ? tightenedWindow(reported, fit.report.after, fit.report.window, this.finder.loaded?.window)
      : windowRevealedBy(reported)
    if (tightened) this.finder.teach({ tokens: tightened, source: 'truncation' })
    return { tightened }
  }
}
