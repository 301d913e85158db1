/** One request under the budget: fit, send, and after an overflow error refit and send once more. */

import type { Correction, Fit } from '../budget/fit.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import { errorResponse } from '../protocol/error-response.ts'
import { withNote } from '../protocol/notes.ts'
import { readBounded, type ServerClient, TimedOut } from '../servers/client.ts'
import { type Overflow, readOverflow } from '../servers/overflow.ts'
import { fittingNotice, refusal, secondOverflow, truncationNotice } from './messages.ts'
import type { Declared, GuardedModel } from './model.ts'
import type { Notices } from './notices.ts'

const MAX_ERROR_BYTES = 65_536

export interface ExchangeOptions {
  request: ChatRequest
  correction?: Correction
  model: GuardedModel
  client: ServerClient
  declared: Declared
  signal: AbortSignal | null | undefined
  notices: Notices
  /** Applied to every request that is counted or sent. */
  suit?(request: ChatRequest): ChatRequest
  send(request: ChatRequest): Promise<Response>
  onFit(fit: Fit | undefined): void
}

export class Exchange {
  private readonly options: ExchangeOptions
  /** Of the request that was sent last. */
  fit: Fit | undefined

  constructor(options: ExchangeOptions) {
    this.options = options
  }

  async run(): Promise<Response> {
    const { model, client, signal, notices } = this.options
    await this.unlessBroken(() => model.finder.check(client, signal))
    const first = await this.attempt()
    if (!this.fit && model.finder.failure instanceof TimedOut) {
      notices.say(
        `the server did not tell the window of ${model.situation.model} in time, so the request went unfitted.`,
      )
    }
    if (!first.overflow) return first.response
    first.response.body?.cancel().catch(() => {})

    const second = await this.attempt()
    if (!second.overflow) return second.response
    second.response.body?.cancel().catch(() => {})
    return errorResponse(secondOverflow(model.situation, second.overflow.window))
  }

  /** Takes what a reply showed, once it is over. */
  learn({ promptTokens, hasReasoning }: { promptTokens?: number; hasReasoning: boolean }): void {
    const { model, request, notices } = this.options
    const { fit } = this
    const name = model.situation.model
    model.thinks ||= hasReasoning
    const truncation =
      promptTokens && model.learnFromUsage(fit?.request ?? request, fit, promptTokens)
    if (truncation) {
      notices.say(
        truncationNotice(name, promptTokens, truncation.tightened),
        `truncated ${name} ${truncation.tightened}`,
      )
    }
  }

  private async attempt(): Promise<{ response: Response; overflow?: Overflow }> {
    const { model, request, correction, client, declared, notices, send, onFit } = this.options
    const { suit = (same: ChatRequest) => same } = this.options
    const fit = await this.unlessBroken(() =>
      model.fit(request, client, declared, correction, suit),
    )
    this.fit = fit
    onFit(fit)
    if (fit && !fit.request)
      return { response: errorResponse(refusal(model.situation, fit.report)) }
    if (fit?.report.outcome === 'fitted' && fit.report.purpose !== 'title') {
      notices.say(
        fittingNotice(model.situation, fit.report),
        `fitting ${request.model} ${fit.report.window}`,
      )
    }
    const response = await send(
      suit(fit?.request ?? (correction ? withNote(request, correction.note) : request)),
    )
    const overflow = readOverflow(await this.errorIn(response))
    if (overflow) model.learnFromOverflow(overflow, fit)
    return { response, overflow }
  }

  private async errorIn(response: Response): Promise<string> {
    if (!response.ok) return readBounded(response.clone(), MAX_ERROR_BYTES)
    if (!this.options.model.finder.server?.failsInsideStream) return ''
    const start = await readBounded(response.clone(), 1)
    return /^(?:event: ?error\s+)?(?:data: ?)?\{\s*"error"/.test(start) ? start : ''
  }

  /** A fault of ours must not cost the user the request. */
  private async unlessBroken<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work()
    } catch (error) {
      this.options.signal?.throwIfAborted()
      this.options.notices.failure('the budget failed, so a request went unfitted', error)
      return undefined
    }
  }
}
