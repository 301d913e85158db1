/**
 * Runs a guarded fetch between OpenCode 2's request hook and its response hook.
 *
 * The host sends exactly one request between the two. That is the guard's first attempt, so the host's own timeouts,
 * errors and other plugins apply to it. Probes and later attempts go by `fetch`.
 */
import { describeError } from '../../../errors.ts'
import { errorBody } from '../../../protocol/error-response.ts'
import type { Fetch } from '../../../servers/client.ts'

/** The host cannot be told to send nothing, but this address needs no network. */
const NOWHERE = 'data:,'

/** The host retries this status, as it would after its own connection failed. */
const BAD_GATEWAY = 502

interface Send {
  init: RequestInit
  answer(response: Response): void
}

/** A provider's `encoding` setting compresses a request before the hooks see it. */
export function bodyOf(request: Request): Promise<string> {
  const { headers, body } = request.clone()
  const encoding = headers.get('content-encoding') as 'gzip' | null
  return new Response(encoding ? body?.pipeThrough(new DecompressionStream(encoding)) : body).text()
}

/** Without the headers that describe the host's own bytes. */
function headersOf(request: Request): Headers {
  const headers = new Headers(request.headers)
  headers.delete('content-length')
  headers.delete('content-encoding')
  return headers
}

/** Keeps the body, which other plugins may read. */
export const unsent = (request: Request, body: string): Request =>
  new Request(NOWHERE, { method: 'POST', headers: headersOf(request), body })

export class Relay {
  readonly body: string
  private readonly original: Request
  private readonly controller = new AbortController()
  private readonly result: Promise<Response>
  private readonly firstSend: Promise<Send | undefined>
  /** The first attempt as it left the host, after every plugin's changes. */
  private sent: Request | undefined

  constructor(original: Request, body: string, guarded: (next: Fetch) => Fetch) {
    this.original = original
    this.body = body
    let offer: ((send: Send) => void) | undefined
    const offered = new Promise<Send>((resolve) => {
      offer = resolve
    })
    const next: Fetch = (input, init = {}) => {
      // Only a probe declines redirects.
      const isAttempt = String(input) === original.url && init.redirect !== 'manual'
      if (!isAttempt) return fetch(input, init)
      const toHost = offer
      offer = undefined
      return toHost ? throughHost(toHost, init) : this.sendAgain(init)
    }
    const { url, method } = original
    const headers = headersOf(original)
    const { signal } = this.controller
    this.result = guarded(next)(url, { method, headers, body, signal }).catch(asResponse)
    this.firstSend = Promise.race([offered, this.result.then(() => undefined)])
  }

  /** What the host must send. It goes nowhere if the guard has answered by itself, as with a refusal. */
  async request(): Promise<Request> {
    const send = await this.firstSend
    if (!send) return unsent(this.original, this.body)
    const { method, headers, body } = send.init
    if (body === this.body) return this.original
    return new Request(this.original.url, { method, headers, body })
  }

  /** Takes what the host sent and got, and gives what it must read. */
  async response(sent: Request, response: Response): Promise<Response> {
    const send = await this.firstSend
    this.sent = sent
    send?.answer(response)
    return this.result
  }

  abort(): void {
    this.controller.abort()
  }

  private sendAgain(init: RequestInit): Promise<Response> {
    const sent = this.sent ?? this.original
    // Bun would give up after five silent minutes, which a long prefill can take.
    const patient = { ...init, headers: headersOf(sent), timeout: false }
    return fetch(sent.url, patient)
  }
}

function throughHost(offer: (send: Send) => void, init: RequestInit): Promise<Response> {
  return new Promise((resolve, reject) => {
    const { signal } = init
    signal?.throwIfAborted()
    signal?.addEventListener('abort', () => reject(signal.reason), { once: true })
    offer({ init, answer: (response) => resolve(signal ? abortable(response, signal) : response) })
  })
}

/** The host's request has no signal of ours, so all that an abort can do is to cancel its body. */
function abortable(response: Response, signal: AbortSignal): Response {
  const reader = response.body?.getReader()
  if (!reader) return response
  const cancel = (): Promise<void> => reader.cancel().catch(() => {})
  if (signal.aborted) void cancel()
  signal.addEventListener('abort', cancel, { once: true })
  const body = new ReadableStream({
    async pull(controller) {
      const { done, value } = await reader.read()
      signal.throwIfAborted()
      if (done) controller.close()
      else controller.enqueue(value)
    },
    cancel,
  })
  return new Response(body, response)
}

/** A throw in a hook would end the turn with no retry. */
const asResponse = (error: unknown): Response =>
  new Response(errorBody(`The request failed: ${describeError(error)}`), {
    status: BAD_GATEWAY,
    headers: { 'content-type': 'application/json' },
  })
