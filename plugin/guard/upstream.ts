/** The way to the server for the requests of one step: under the budget, and in a shape that its template takes. */
import type { Correction, Fit } from '../budget/fit.ts'
import type { ChatRequest } from '../protocol/chat.ts'
import { withNote } from '../protocol/notes.ts'
import { constrained } from '../reply/corrections.ts'
import type { ReplyFault } from '../reply/fault.ts'
import type { Findings } from '../reply/findings.ts'
import type { Template } from '../servers/template-rules.ts'
import { Exchange, type ExchangeOptions } from './exchange.ts'
import { discard, errorTextOf } from './responses.ts'

/** Each is for another rule. */
const MOST_REFUSALS = 8

/** `signal` stands in for the step's own, and includes it. */
export type Send = (request: ChatRequest, signal?: AbortSignal) => Promise<Response>

export interface UpstreamOptions {
  request: ChatRequest
  send: Send
  template?: Template
  /** Missing where the budget is off. */
  budget?: Omit<ExchangeOptions, 'request' | 'correction' | 'suit' | 'send'>
}

export interface Attempt {
  response: Response
  /** It can change until the reply's first event, if the request has to be fitted anew. */
  currentFit(): Fit | undefined
  /** The reply was held to a call by a schema. */
  wasConstrained: boolean
  learn(findings: Findings): void
}

export class Upstream {
  private readonly options: UpstreamOptions

  constructor(options: UpstreamOptions) {
    this.options = options
  }

  /** With `meant`, the reply is held to a call if the server can do that. */
  async ask(correction?: Correction, meant?: ReplyFault): Promise<Attempt> {
    const { request, template, budget } = this.options
    const suit = (unsuited: ChatRequest): ChatRequest => template?.suit(unsuited) ?? unsuited
    if (!budget) {
      const response = await this.send(
        suit(correction ? withNote(request, correction.note) : request),
      )
      return { response, currentFit: () => undefined, wasConstrained: false, learn() {} }
    }
    const constraint = budget.model.finder.server?.takesSchema ? meant : undefined
    const send: Send = (fitted, signal) =>
      this.send(constraint ? constrained(fitted, constraint, request.tools) : fitted, signal)
    const exchange = new Exchange({ ...budget, request, correction, suit, send })
    const response = await exchange.run()
    const learn = (findings: Findings) => exchange.learn(findings)
    return { response, currentFit: () => exchange.fit, wasConstrained: Boolean(constraint), learn }
  }

  private async send(request: ChatRequest, signal?: AbortSignal, refusals = 0): Promise<Response> {
    const { send, template } = this.options
    const response = await send(request, signal)
    if (response.ok || refusals >= MOST_REFUSALS) return response
    if (!template?.learn(await errorTextOf(response), request)) return response
    discard(response)
    return this.send(template.suit(request), signal, refusals + 1)
  }
}
