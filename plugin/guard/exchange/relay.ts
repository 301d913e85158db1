/** The one response that an exchange gives, however many requests it takes. It starts only when it has to. */

import { deferred } from '../../servers/waiting.ts'
import { errorEventOf, withBody } from '../responses.ts'

const PULSE_MS = 500

/** The reply's pipeline turns a comment into whatever keeps its host waiting. */
const COMMENT = ':\n\n'
const NEW_PARAGRAPH = `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content: '\n\n' } }] })}\n\n`
const STREAM_HEAD = { headers: { 'content-type': 'text/event-stream' } }

export class Relay {
  private readonly start = deferred<Response>()
  private readonly cancelling = new AbortController()
  private readonly isStreamed: boolean
  private stream: ReadableStreamDefaultController<Uint8Array> | undefined
  private drained = deferred()
  private lastSign = Date.now()
  private hasShownText = false

  constructor(isStreamed: boolean) {
    this.isStreamed = isStreamed
  }

  get response(): Promise<Response> {
    return this.start.promise
  }

  /** Aborts when the reader of the response gives up. */
  get cancelled(): AbortSignal {
    return this.cancelling.signal
  }

  /** Resolves when the reader has room for more. */
  async ready(): Promise<void> {
    if (!this.stream || (this.stream.desiredSize ?? 0) > 0) return
    this.drained = deferred()
    await this.drained.promise
  }

  /** Passes on a piece of `reply`. */
  write(text: string, reply: Response): void {
    this.hasShownText ||= /"content": ?"[^"]/.test(text)
    this.enqueue(text, reply)
  }

  /** A sign of life from work that the host cannot see. */
  pulse(): void {
    if (this.isStreamed && Date.now() - this.lastSign >= PULSE_MS) this.enqueue(COMMENT)
  }

  async pulsingUntil<Result>(work: Promise<Result>): Promise<Result> {
    const timer = setInterval(() => this.pulse(), PULSE_MS)
    return work.finally(() => clearInterval(timer))
  }

  /** Text that has reached the host cannot be taken back, so the next reply starts below it. */
  startOver(): void {
    if (this.hasShownText) this.enqueue(NEW_PARAGRAPH)
    this.hasShownText = false
    this.pulse()
  }

  /** Ends with the rest of `reply`. */
  end(rest: string, reply: Response): void {
    if (!this.stream) {
      this.start.resolve(withBody(reply, rest))
      return
    }
    if (rest) this.enqueue(rest)
    if (!this.cancelled.aborted) this.stream.close()
  }

  async endWith(reply: Response): Promise<void> {
    this.end(await reply.text(), reply)
  }

  async endWithError(response: Response): Promise<void> {
    if (this.stream) this.end(await errorEventOf(response), response)
    else this.start.resolve(response)
  }

  /** What was written before the failure is read first. */
  async fail(error: unknown): Promise<void> {
    this.start.reject(error)
    await this.ready()
    this.stream?.error(error)
  }

  private enqueue(text: string, reply?: Response): void {
    if (this.cancelled.aborted) return
    if (!this.stream)
      this.start.resolve(withBody(reply ?? new Response(null, STREAM_HEAD), this.open()))
    this.stream?.enqueue(Buffer.from(text))
    this.lastSign = Date.now()
  }

  private open(): ReadableStream<Uint8Array> {
    return new ReadableStream({
      start: (controller) => {
        this.stream = controller
      },
      pull: () => this.drained.resolve(),
      cancel: (reason) => {
        this.cancelling.abort(reason)
        this.drained.resolve()
      },
    })
  }
}
