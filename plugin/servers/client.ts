/** Asks questions of the one server that a request is already going to, with that request's credentials. */
import { parseObject } from '../protocol/json.ts'

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>

/** The server gave no answer, or said that it is not ready. It may be of any kind. */
export class Unreachable extends Error {}

export class TimedOut extends Unreachable {}

export interface ClientOptions {
  /** The base URL that the host was given, usually ending in /v1. */
  baseUrl: string
  fetch?: Fetch
  headers?: RequestInit['headers']
  signal?: AbortSignal | null
  loadTimeoutMs: number
}

export interface Answer {
  ok: boolean
  status: number
  text: string
}

interface SendOptions {
  method?: string
  /** Allows the time that a cold model takes to load. A request with a body gets it by default. */
  mayLoad?: boolean
  maxBytes?: number
  accept?: string
}

const QUICK_TIMEOUT_MS = 10_000
const MAX_ANSWER_BYTES = 64 * 2 ** 20

export class ServerClient {
  readonly baseUrl: string
  probes = 0
  probeMs = 0
  private readonly options: ClientOptions

  constructor(options: ClientOptions) {
    this.options = options
    this.baseUrl = options.baseUrl.replace(/\/+$/, '')
  }

  get signal(): AbortSignal | null | undefined {
    return this.options.signal
  }

  /** The base URL without /v1: where a server's own API lives, behind the same path prefix. */
  get rootUrl(): string {
    return this.baseUrl.replace(/\/v1$/, '')
  }

  /** GETs, or POSTs `body`. Resolves to nothing unless the answer is a JSON object with status 2xx. */
  async ask<Shape>(
    url: string,
    body?: object,
    mayLoad?: boolean,
  ): Promise<Partial<Shape> | undefined> {
    const { ok, status, text } = await this.send(url, body, { mayLoad, accept: 'application/json' })
    if ([502, 503, 504].includes(status)) throw new Unreachable(`status ${status}`)
    return ok ? parseObject(text) : undefined
  }

  /** Resolves to any answer, an error's included. */
  async send(url: string, body: object | undefined, options: SendOptions): Promise<Answer> {
    const {
      method = body ? 'POST' : 'GET',
      mayLoad = body !== undefined,
      maxBytes = MAX_ANSWER_BYTES,
      accept,
    } = options
    const { fetch = globalThis.fetch, signal, loadTimeoutMs } = this.options
    const headers = new Headers(this.options.headers)
    headers.delete('content-length')
    if (accept) headers.set('accept', accept)
    headers.set('content-type', 'application/json')
    const timeout = AbortSignal.timeout(
      mayLoad ? loadTimeoutMs : Math.min(QUICK_TIMEOUT_MS, loadTimeoutMs),
    )
    const started = performance.now()
    this.probes++
    try {
      const response = await fetch(url, {
        method,
        headers,
        body: body && JSON.stringify(body),
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
        // fetch would carry a custom key header to wherever a redirect points.
        redirect: 'manual',
      })
      return {
        ok: response.ok,
        status: response.status,
        text: await readBounded(response, maxBytes),
      }
    } catch (cause) {
      signal?.throwIfAborted()
      throw timeout.aborted
        ? new TimedOut('no answer in time')
        : new Unreachable((cause as Error).message, { cause })
    } finally {
      this.probeMs += performance.now() - started
    }
  }
}

/** The start of a body, so that an endless one cannot fill memory. */
export async function readBounded(response: Response, maxBytes: number): Promise<string> {
  const reader = response.body?.getReader()
  const chunks: Uint8Array[] = []
  for (let size = 0; reader && size < maxBytes; ) {
    const { value } = await reader.read()
    if (!value) break
    chunks.push(value)
    size += value.length
  }
  // Cancelling one branch of a cloned body settles only with the other, so do not wait.
  reader?.cancel().catch(() => {})
  return Buffer.concat(chunks).toString()
}
