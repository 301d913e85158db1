/** One request of the host from start to end: asks the server, judges the reply, and asks again at most twice. */
import { roleOf, toolWithRole } from '../profile.ts'
import type { Chunk } from '../protocol/chat.ts'
import { errorResponse } from '../protocol/error-response.ts'
import { parseObject } from '../protocol/json.ts'
import { meantCall, retryNote } from '../reply/corrections.ts'
import { ReplyFault } from '../reply/fault.ts'
import { Findings } from '../reply/findings.ts'
import { KeepAlive } from '../reply/keep-alive.ts'
import { runPlain } from '../reply/plain.ts'
import { Pipeline } from '../reply/stage.ts'
import { DONE, ReplyStream } from '../reply/stream.ts'
import type { Interventions } from './log.ts'
import { endOfTurn } from './reply-messages.ts'
import { discard, errorEventOf, errorTextOf, withBody } from './responses.ts'
import { faultOfError, type Parts, partsFor, type StepContext, stagesFor } from './stages.ts'
import { type Attempt, Upstream, type UpstreamOptions } from './upstream.ts'

const MOST_RETRIES = 2
const FAILED = 'call repair failed, so a reply went unrepaired'

export interface StepOptions extends StepContext {
  upstream: UpstreamOptions
  signal: AbortSignal
  /** Said to the model at the end of every request of this step. */
  note?: string
  /** The host has stopped reading. */
  onCancel(reason: unknown): void
  /** Called once, however the step ends. `findings` are of the reply that reached the host. */
  onEnd?(interventions: Interventions, findings: Findings | undefined): void
}

export class Step {
  private readonly options: StepOptions
  private readonly parts: Parts
  private readonly upstream: Upstream
  private readonly retries: ReplyFault[] = []
  private reader: ReadableStreamDefaultReader<Uint8Array> | undefined
  private ended = false

  constructor(options: StepOptions) {
    this.options = options
    this.parts = partsFor(options)
    this.upstream = new Upstream(options.upstream)
  }

  async run(): Promise<Response> {
    try {
      return await this.respond(await this.ask())
    } catch (error) {
      this.end()
      throw error
    }
  }

  private async respond(attempt: Attempt | ReplyFault): Promise<Response> {
    if (attempt instanceof ReplyFault) return errorResponse(this.stop(attempt))
    const { response } = attempt
    if (!response.ok || !response.body) {
      this.end()
      return response
    }
    // Hosts read a reply in the form that they asked for, whatever its content type says.
    if (
      this.options.request.stream ||
      response.headers.get('content-type')?.includes('event-stream')
    ) {
      return withBody(response, this.streamOf(attempt))
    }
    let text = await response.text()
    const completion = parseObject<Chunk>(text)
    const findings = new Findings()
    let fault: ReplyFault | undefined
    try {
      const judged = completion?.choices?.length
        ? runPlain(completion, this.pipelineFor(attempt, findings))
        : completion
      if (judged !== completion) text = JSON.stringify(judged)
    } catch (error) {
      if (error instanceof ReplyFault) fault = error
      else this.options.notices.failure(FAILED, error)
    }
    this.learn(attempt, findings)
    if (fault) return this.respond(await this.askAgain(fault))
    this.end(findings)
    return withBody(response, text)
  }

  private streamOf(first: Attempt): ReadableStream<Uint8Array> {
    const texts = this.events(first)
    this.reader = first.response.body?.getReader()
    return new ReadableStream({
      pull: async (controller) => {
        const { done, value } = await texts.next()
        if (done) controller.close()
        else controller.enqueue(Buffer.from(value))
      },
      cancel: (reason) => {
        this.reader?.cancel(reason).catch(() => {})
        this.options.onCancel(reason)
        this.end()
      },
    })
  }

  /** The host sees one reply, however many the server gave. */
  private async *events(first: Attempt): AsyncGenerator<string> {
    const { route, notices } = this.options
    const keepAlive = new KeepAlive(route.idleTimeoutMs)
    let attempt: Attempt | ReplyFault = first
    let afterText = false
    try {
      while (!(attempt instanceof ReplyFault) && attempt.response.ok && this.reader) {
        const findings = new Findings()
        const pipeline = this.pipelineFor.bind(this, attempt, findings, afterText)
        const stream: ReplyStream = new ReplyStream(pipeline, (error) =>
          notices.failure(FAILED, error),
        )
        for await (const piece of stream.read(this.reader)) yield keepAlive.textFor(piece)
        const { piece: last, fault, marked } = stream
        this.learn(attempt, findings)
        if (!fault) {
          this.end(findings)
          yield last.text + (marked ? DONE : '')
          return
        }
        yield keepAlive.textFor(last)
        afterText ||= findings.answered
        attempt = await this.askAgain(fault)
        this.reader =
          attempt instanceof ReplyFault || !attempt.response.ok
            ? undefined
            : attempt.response.body?.getReader()
      }
      const failure =
        attempt instanceof ReplyFault ? errorResponse(this.stop(attempt)) : attempt.response
      this.end()
      yield await errorEventOf(failure)
    } finally {
      this.end()
    }
  }

  /** Resolves to a fault if the server fails on its model's call, and asking again does not help. */
  private async ask(fault?: ReplyFault): Promise<Attempt | ReplyFault> {
    const { request, profile } = this.options
    const shell = toolWithRole(profile, 'shell', request.tools)
    const note = [this.options.note, fault && retryNote(fault, shell)].filter(Boolean).join('\n')
    const moreRoom = this.retries.some(({ kind }) => kind === 'cut call' || kind === 'cut reply')
    // A value that is forced out of the model, such as an empty new text, must not reach a file.
    const changesFile = ['edit', 'write'].includes(roleOf(profile, fault?.tool ?? '') ?? '')
    // The last try is left free, so that the model can say that it has no call to make.
    const holdsToCall =
      fault &&
      meantCall(fault) &&
      !changesFile &&
      this.parts.rescues &&
      this.retries.length < MOST_RETRIES
    const attempt = await this.upstream.ask(
      note ? { note, moreRoom } : undefined,
      holdsToCall ? fault : undefined,
    )
    if (attempt.response.ok || !this.parts.asksAgain) return attempt
    const next =
      faultOfError(await errorTextOf(attempt.response)) ??
      (attempt.wasConstrained ? fault : undefined)
    if (!next) return attempt
    discard(attempt.response)
    return this.askAgain(next)
  }

  private async askAgain(fault: ReplyFault): Promise<Attempt | ReplyFault> {
    // What the budget hid must be shown whatever the settings say.
    const mayAsk = this.parts.asksAgain || fault.kind === 'hidden context'
    if (!mayAsk || fault.kind === 'untrusted call' || this.retries.length >= MOST_RETRIES)
      return fault
    this.options.signal.throwIfAborted()
    this.retries.push(fault)
    return this.ask(fault)
  }

  private pipelineFor({ currentFit }: Attempt, findings: Findings, afterText = false): Pipeline {
    return new Pipeline(
      stagesFor({ ...this.options, parts: this.parts, fit: currentFit(), findings, afterText }),
    )
  }

  private learn(attempt: Attempt, findings: Findings): void {
    this.options.notices.attempt('a reply could not be read', () => attempt.learn(findings))
  }

  private stop(fault: ReplyFault): string {
    this.end(undefined, fault)
    return endOfTurn(fault, this.retries.length)
  }

  private end(findings?: Findings, stopped?: ReplyFault): void {
    if (this.ended) return
    this.ended = true
    const interventions = {
      rescued: findings?.rescued || undefined,
      mended: findings?.mended || undefined,
      retries: this.retries.length ? this.retries.map(({ kind }) => kind) : undefined,
      stopped: stopped?.kind,
    }
    this.options.notices.attempt('a reply could not be read', () =>
      this.options.onEnd?.(interventions, findings),
    )
  }
}
