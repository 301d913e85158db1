/** One request under the budget: fit, send, and send again for as long as a reply shows that its request did not fit. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Correction, Fit } from '../budget/fit.ts'
import type { Report } from '../budget/report.ts'
import { capOf, withCap } from '../budget/sizing/reserve.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import { errorResponse } from '../protocol/error-response.ts'
import { withNote } from '../protocol/notes.ts'
import { responseOf } from '../protocol/own-reply.ts'
import { type ServerClient, TimedOut } from '../servers/client.ts'
import { Attempt, type Setback } from './exchange/attempt.ts'
import { type Place, turnsAt } from './exchange/queue.ts'
import { Relay } from './exchange/relay.ts'
import {
  fittingNotice,
  lossNotice,
  refusal,
  secondOverflow,
  slowServerNotice,
  unmatchedPinNotice,
} from './messages.ts'
import type { Declared, Fitting, GuardedModel } from './model.ts'
import { notebookFor } from './notebook.ts'
import type { Notices } from './notices.ts'

/** How often each may happen in one exchange. A window that is only guessed can take several tries. */
const MOST_SETBACKS: Record<Setback, number> = {
  overflow: 2,
  'too long': 5,
  crowded: 3,
  misjudged: 3,
}

/** By then a request has reached the server's own queue. */
const ARRIVAL_MS = 250

export interface ExchangeOptions {
  request: ChatRequest
  correction?: Correction
  model: GuardedModel
  client: ServerClient
  declared: Declared
  signal: AbortSignal | null | undefined
  notices: Notices
  /** The budget may reply in the model's place. */
  mayReply?: boolean
  /** Applied to every request that is counted or sent. */
  suit?(request: ChatRequest): ChatRequest
  send(request: ChatRequest, signal?: AbortSignal): Promise<Response>
  onFit(fit: Fit | undefined): void
}

export class Exchange {
  /** Of the request that was sent last. It can change after `run` has resolved, until the reply's calls arrive. */
  fit: Fit | undefined
  private readonly options: ExchangeOptions
  private readonly relay: Relay
  private readonly signal: AbortSignal
  private counts: Fitting['counts'] = 'beside'
  private turn: Place | undefined
  private attempt: Attempt | undefined

  constructor(options: ExchangeOptions) {
    this.options = options
    this.relay = new Relay(Boolean(options.request.stream))
    this.signal = AbortSignal.any([this.relay.cancelled, options.signal ?? []].flat())
  }

  run(): Promise<Response> {
    this.work()
      .finally(() => this.turn?.leave())
      .catch((error) => this.relay.fail(error))
    return this.relay.response
  }

  /** Takes what a reply showed, once it is over. */
  learn({ promptTokens, hasReasoning }: { promptTokens?: number; hasReasoning: boolean }): void {
    this.options.model.thinks ||= hasReasoning
    if (promptTokens) this.attempt?.scrutiny.learn(promptTokens)
  }

  private async work(): Promise<void> {
    const { model } = this.options
    await this.unlessBroken(() => this.findWindow())
    const setbacks: Setback[] = []
    for (let setback = await this.try(); setback; setback = await this.try()) {
      setbacks.push(setback)
      if (setbacks.filter((past) => past === setback).length >= MOST_SETBACKS[setback]) {
        const message = secondOverflow(model.situation, this.fit?.report.window)
        return this.relay.endWithError(errorResponse(message))
      }
      this.counts = 'first'
      this.relay.startOver()
    }
  }

  private async findWindow(): Promise<void> {
    const { model, request, client } = this.options
    const { finder } = model
    await finder.recognise(client)
    if (finder.server?.swapsModels) {
      if (model.isSlight(request)) this.counts = 'never'
      this.turn = turnsAt(client.baseUrl).join(request.model, this.signal)
      await this.relay.pulsingUntil(this.turn.turn)
    }
    const notebook = notebookFor(client.baseUrl, request.model)
    await finder.load(client, { mayLoad: this.counts !== 'never', notebook })
  }

  /** Resolves to nothing once the host has its answer. */
  private async try(): Promise<Setback | undefined> {
    const { model, request, correction, client, declared } = this.options
    const { suit = (same: ChatRequest) => same } = this.options
    const { relay, signal, counts } = this
    const fitting = { client, declared, correction, suit, counts }
    const { fit, check } = (await this.unlessBroken(() => model.fit(request, fitting))) ?? {}
    this.announce(fit)
    if (fit && !fit.request) {
      await relay.endWithError(errorResponse(refusal(model.situation, fit.report)))
      return undefined
    }
    if (fit?.ownReply && this.options.mayReply && !correction) {
      await relay.endWith(responseOf(fit.ownReply))
      return undefined
    }
    const sent = fit?.request ?? this.unfitted()
    this.attempt = new Attempt({
      ...this.options,
      relay,
      signal,
      sent,
      suit,
      fit,
      check,
      unlessBroken: (work) => this.unlessBroken(work),
      onSent: (answered, checked) => this.leaveTurn(answered, checked),
    })
    return this.attempt.run()
  }

  private unfitted(): ChatRequest {
    const { request, correction, declared } = this.options
    const noted = correction ? withNote(request, correction.note) : request
    // A host that is told a small window lowers its cap as the prompt grows, down to one token.
    const least = Math.min(declared.replyCap ?? 0, Math.floor((declared.window ?? 0) / 4))
    return (capOf(request) ?? least) < least ? withCap(noted, least) : noted
  }

  private leaveTurn(answered: Promise<unknown>, checked: Promise<unknown>): void {
    const { turn } = this
    if (!turn) return
    const arrived = Promise.race([answered, sleep(ARRIVAL_MS, undefined, { ref: false })])
    Promise.allSettled([arrived, checked]).then(turn.leave)
  }

  private announce(fit: Fit | undefined): void {
    const { model, request, notices, onFit } = this.options
    this.fit = fit
    if (!fit && this.counts === 'never') return
    onFit(fit)
    if (!fit && model.finder.failure instanceof TimedOut)
      notices.say(slowServerNotice(request.model))
    if (fit?.request && fit.report.purpose !== 'title') this.tell(fit.report)
  }

  private tell(report: Report): void {
    const { model, notices } = this.options
    const { situation } = model
    const { outcome, window, lost, purpose, unmatchedPins = [] } = report
    if (outcome === 'fitted')
      notices.say(fittingNotice(situation, report), `fitting ${situation.model} ${window}`)
    if (lost) notices.say(lossNotice(situation, lost, window))
    if (purpose === 'chat') for (const pin of unmatchedPins) notices.say(unmatchedPinNotice(pin))
  }

  /** A fault of ours must not cost the user the request. */
  private async unlessBroken<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work()
    } catch (error) {
      this.signal.throwIfAborted()
      this.options.notices.failure('the budget failed, so a request went unfitted', error)
      return undefined
    }
  }
}
