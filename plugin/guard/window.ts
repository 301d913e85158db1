/** Keeps track of the window of one model on one server, from every source that can tell it. */
import { type ServerClient, TimedOut, Unreachable } from '../servers/client.ts'
import { recogniseServer } from '../servers/recognise.ts'
import type { LoadedModel, Server } from '../servers/server.ts'

/** A server that tells nothing may only be busy or starting. It is asked again after a pause that grows by this. */
const PAUSE_STEP_MS = 30_000
const LONGEST_PAUSE_MS = 5 * 60_000

/** A window from an error is forgotten after this, in case it was raised. Learning it again costs one request. */
const LESSON_MS = 10 * 60_000

/** `host` is a smaller window declared in the host's settings; `error` and `truncation` come from replies. */
export type WindowSource = 'server' | 'setting' | 'host' | 'error' | 'truncation'

export interface Window {
  tokens: number
  source: WindowSource
}

export class WindowFinder {
  server: Server | undefined
  loaded: LoadedModel | undefined
  /** Why the server could not be asked the last time. */
  failure: Unreachable | undefined
  private readonly model: string
  private lesson: (Window & { until: number }) | undefined
  private pauses = 0
  private pausedUntil = 0
  private checking: Promise<void> | undefined

  constructor(model: string) {
    this.model = model
  }

  /** The smallest of what is known. A host's figure is often a guess, so it counts only beside another. */
  current(stated: number | undefined, declared: number | undefined): Window | undefined {
    const known: Window[] = []
    if (this.loaded) known.push({ tokens: this.loaded.window, source: 'server' })
    if (stated) known.push({ tokens: stated, source: 'setting' })
    if (this.lesson && Date.now() < this.lesson.until) known.push(this.lesson)
    if (declared && known.length) known.push({ tokens: declared, source: 'host' })
    return known.sort((a, b) => a.tokens - b.tokens)[0]
  }

  teach(window: Window): void {
    this.lesson = {
      ...window,
      until: window.source === 'error' ? Date.now() + LESSON_MS : Number.POSITIVE_INFINITY,
    }
  }

  /** Requests that start together share one check. Each can still be aborted by itself. */
  async check(client: ServerClient, signal: AbortSignal | null | undefined): Promise<void> {
    if (this.checking && (await completes(this.checking, signal))) return
    this.checking = this.ask(client).finally(() => {
      this.checking = undefined
    })
    await this.checking
  }

  private async ask(client: ServerClient): Promise<void> {
    if (Date.now() < this.pausedUntil) return
    try {
      let loaded = await this.server?.loaded(client, this.model)
      if (!loaded) {
        // Another kind of server may have taken the port.
        const server = await recogniseServer(client)
        if (server?.kind !== this.server?.kind) loaded = await server?.loaded(client, this.model)
        if (!server && !this.server) this.pause()
        this.server = server
      }
      if (loaded && loaded.window !== this.loaded?.window) this.lesson = undefined
      // One bad answer does not make a known window unknown.
      this.loaded = loaded ?? this.loaded
      this.failure = undefined
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error
      if (error instanceof TimedOut && !this.server) this.pause()
      this.failure = error
    }
  }

  private pause(): void {
    this.pausedUntil = Date.now() + Math.min(this.pauses++ * PAUSE_STEP_MS, LONGEST_PAUSE_MS)
  }
}

/** Whether another request's check succeeded. Rejects as soon as `signal` aborts. */
function completes(check: Promise<void>, signal: AbortSignal | null | undefined): Promise<boolean> {
  signal?.throwIfAborted()
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    signal?.addEventListener('abort', abort, { once: true })
    check
      .then(
        () => resolve(true),
        () => resolve(false),
      )
      .finally(() => signal?.removeEventListener('abort', abort))
  })
}
