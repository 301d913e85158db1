/** One fitted request on its way to the server and back. Its reply reaches the host only if the request proves to have fitted. */
import type { ChatRequest } from '../../protocol/chat.ts'
import { readBounded } from '../../servers/client.ts'
import { kindSigned } from '../../servers/kinds.ts'
import { readOverflow, showsCrowding } from '../../servers/overflow.ts'
import { crowdingNotice, holdNotice, noUsageNotice } from '../messages.ts'
import { discard, errorTextOf } from '../responses.ts'
import type { Check } from './beside.ts'
import { type Hold, Listener } from './listener.ts'
import type { Relay } from './relay.ts'
import { type Case, Scrutiny } from './scrutiny.ts'

/** Why a request must go again. `too long` is an overflow with no number; `misjudged` is found before any reply is read. */
export type Setback = 'overflow' | 'too long' | 'crowded' | 'misjudged'

export interface AttemptOptions extends Omit<Case, 'isSized'> {
  relay: Relay
  signal: AbortSignal
  /** Still to be asked: the fit assumed its answer. */
  check: Check | undefined
  send(request: ChatRequest, signal: AbortSignal): Promise<Response>
  onSent(answered: Promise<unknown>, checked: Promise<unknown>): void
  unlessBroken<Result>(work: () => Promise<Result>): Promise<Result | undefined>
}

export class Attempt {
  readonly scrutiny: Scrutiny
  private readonly options: AttemptOptions
  private readonly case: Case
  private readonly withdrawing = new AbortController()
  private asksForUsage = false

  constructor(options: AttemptOptions) {
    const { fit } = options
    this.options = options
    this.case = { ...options, isSized: fit !== undefined && fit.report.method !== 'estimated' }
    this.scrutiny = new Scrutiny(this.case)
  }

  /** Resolves to nothing once the host has its answer. */
  async run(): Promise<Setback | undefined> {
    const { model, relay, signal, fit } = this.options
    const { after = Number.POSITIVE_INFINITY, reserve = 0, reply = 0 } = fit?.report ?? {}
    const place = model.running.join(after + Math.min(reserve, reply), signal)
    try {
      await relay.pulsingUntil(place.turn)
      const response = await this.send()
      const setback = response ? await this.receive(response) : 'misjudged'
      if (setback) {
        if (response) discard(response)
        this.withdrawing.abort()
      }
      return setback
    } finally {
      place.leave()
    }
  }

  /** Resolves to nothing if the check beside the request says no. */
  private async send(): Promise<Response | undefined> {
    const { check, signal, send, onSent, unlessBroken } = this.options
    const answered = send(this.body(), AbortSignal.any([signal, this.withdrawing.signal]))
    const checked = check ? unlessBroken(check) : Promise.resolve(true)
    onSent(answered, checked)
    answered.catch(() => {})
    const isWithin = await checked
    if (isWithin === undefined) this.case.isSized = false
    return isWithin === false ? undefined : answered
  }

  /** Adds only what the host left unsaid. */
  private body(): ChatRequest {
    const { model, sent, suit } = this.options
    const sampling = Object.entries(model.finder.loaded?.sampling ?? {})
    const added = sampling.filter(([field]) => (sent[field] ?? undefined) === undefined)
    const own = sent.stream_options as { include_usage?: boolean } | undefined
    const needsUsage =
      sent.stream &&
      !own?.include_usage &&
      model.finder.atOverflow === 'cuts' &&
      this.scrutiny.hold !== 'nothing'
    this.asksForUsage = Boolean(!sent.stream || own?.include_usage || needsUsage)
    if (!added.length && !needsUsage) return suit(sent)
    const usage = needsUsage && { stream_options: { ...own, include_usage: true } }
    return suit({ ...sent, ...Object.fromEntries(added), ...usage })
  }

  private async receive(response: Response): Promise<Setback | undefined> {
    const { model, relay, signal, sent, unlessBroken } = this.options
    if (!response.ok || !response.body) {
      const setback = this.learnFromError(await errorTextOf(response))
      if (!setback) await relay.endWithError(response)
      return setback
    }
    if (model.finder.awaitsLoad && (await unlessBroken(() => this.outgrewLoadedWindow(response))))
      return 'misjudged'

    const listener = new Listener(response, {
      relay,
      signal,
      isStreamed: Boolean(
        sent.stream || response.headers.get('content-type')?.includes('event-stream'),
      ),
      hold: () => this.hold(),
      onSignature: (fingerprint) => {
        model.finder.signer = model.finder.isTold ? undefined : kindSigned(fingerprint)
      },
    })
    await listener.listen()
    relay.cancelled.throwIfAborted()
    const setback = listener.error
      ? this.learnFromError(listener.error)
      : await this.judge(listener)
    if (setback && listener.canWithdraw) return setback
    listener.accept()
    return undefined
  }

  /** Another request can make this one fail at any moment, if the two share a window. */
  private hold(): Hold {
    const { finder, running } = this.options.model
    const { hold } = this.scrutiny
    const mayBeCrowded = finder.loaded?.hasSlots || running.length > 1
    return hold === 'nothing' && mayBeCrowded ? 'calls' : hold
  }

  private async judge({ promptTokens, hasFinish }: Listener): Promise<Setback | undefined> {
    const { model, relay, notices, sent, unlessBroken } = this.options
    const wasHeld = this.scrutiny.hold === 'all'
    if (wasHeld && hasFinish && !promptTokens) {
      // Only this reply showed that the server cuts, so nobody had asked it for usage.
      if (!this.asksForUsage) return 'misjudged'
      model.miscounts.learn(true)
      notices.say(noUsageNotice(sent.model))
      return undefined
    }
    const judging = unlessBroken(() => this.scrutiny.wasTruncated(promptTokens))
    if (await relay.pulsingUntil(judging)) return 'too long'
    if (wasHeld && sent.stream && !this.options.fit) notices.say(holdNotice(sent.model))
    return undefined
  }

  /** The request itself loaded the model, so only now does the server tell its window. */
  private async outgrewLoadedWindow(response: Response): Promise<boolean> {
    const { model, client, fit } = this.options
    await readBounded(response.clone(), 1)
    await model.finder.load(client)
    const window = model.finder.loaded?.window
    return window !== undefined && window !== fit?.report.window && this.scrutiny.mayExceed(window)
  }

  private learnFromError(text: string): Setback | undefined {
    const { model, notices, sent, fit } = this.options
    if (showsCrowding(text)) {
      model.sharesWindow.learn(true)
      notices.say(crowdingNotice(sent.model))
      return 'crowded'
    }
    const overflow = readOverflow(text)
    // Words with no number can have another cause, if the size is beyond doubt.
    if (!overflow || (!overflow.window && this.scrutiny.surelyFits)) return undefined
    model.learnFromOverflow(overflow, sent, fit)
    return overflow.window ? 'overflow' : 'too long'
  }
}
