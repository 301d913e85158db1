/** Keeps track of the window of one model on one server, from every source that can tell it. */
import { type ServerClient, TimedOut, Unreachable } from '../servers/client.ts'
import { kindNamed, recogniseServer } from '../servers/kinds.ts'
import type { Asking, AtOverflow, LoadedModel, Server, ServerKind } from '../servers/server.ts'
import { SharedWork } from '../servers/waiting.ts'
import { Lesson } from './lesson.ts'

/** A server that tells nothing may only be busy or starting. It is asked again after a pause that grows by this. */
const PAUSE_STEP_MS = 30_000
const LONGEST_PAUSE_MS = 5 * 60_000

/** `host` is a smaller window declared in the host's settings; `error` and `truncation` come from replies. */
export type WindowSource = 'server' | 'setting' | 'host' | 'error' | 'truncation'

export interface Window {
  tokens: number
  source: WindowSource
}

export class WindowFinder {
  server: Server | undefined
  loaded: LoadedModel | undefined
  /** The kind of server that signed the latest reply, which a proxy may hide from questions. */
  signer: ServerKind | undefined
  /** The latest check found no window, and the next request will load the model. */
  awaitsLoad = false
  /** Why the server could not be asked the last time. */
  failure: Unreachable | undefined
  private readonly model: string
  private readonly lesson = new Lesson<Window>()
  private pauses = 0
  private pausedUntil = 0
  private readonly recognising = new SharedWork<void>()
  private readonly loading = new SharedWork<void>()

  constructor(model: string) {
    this.model = model
  }

  get atOverflow(): AtOverflow | undefined {
    // A server that tells nothing of the model may only look like its kind.
    const usual = this.loaded ? kindNamed(this.server?.kind)?.atOverflow : undefined
    return this.signer?.atOverflow ?? this.loaded?.atOverflow ?? usual
  }

  /** The server itself has said what it loaded. */
  get isTold(): boolean {
    return Boolean(this.loaded?.window) && !this.loaded?.isUnsure
  }

  /** The smallest of what is known. A host's figure is often a guess, so it counts only beside another. */
  current(stated: number | undefined, declared: number | undefined): Window | undefined {
    const known: Window[] = []
    const told = this.isTold || !stated ? this.loaded?.window : undefined
    const learned = this.lesson.value
    if (told) known.push({ tokens: told, source: 'server' })
    if (stated) known.push({ tokens: stated, source: 'setting' })
    if (learned) known.push(learned)
    if (declared && known.length) known.push({ tokens: declared, source: 'host' })
    return known.sort((a, b) => a.tokens - b.tokens)[0]
  }

  teach(window: Window): void {
    this.lesson.learn(window)
  }

  /** Finds the kind of server, which loads nothing. */
  async recognise(client: ServerClient): Promise<void> {
    if (this.server) return
    await this.attempt(() => this.recognising.join(() => this.replaceServer(client), client.signal))
  }

  /** Requests that start together share one check. Each can still be aborted by itself. */
  async load(client: ServerClient, asking: Asking = {}): Promise<void> {
    if (!this.server) return
    const ask = () => this.attempt(() => this.ask(client, asking))
    const sharesItsAnswer = asking.mayLoad !== false || this.loading.isRunning
    await (sharesItsAnswer ? this.loading.join(ask, client.signal) : ask())
  }

  async check(client: ServerClient): Promise<void> {
    await this.recognise(client)
    await this.load(client)
  }

  private async replaceServer(client: ServerClient): Promise<void> {
    const server = await recogniseServer(client)
    if (!server) this.pause()
    if (server?.kind === this.server?.kind) return
    this.server = server
    this.pauses = 0
  }

  private async ask(client: ServerClient, asking: Asking): Promise<void> {
    const first = this.server
    let loaded = await first?.loaded(client, this.model, asking)
    if (!loaded?.window && asking.mayLoad === false) {
      this.loaded ??= loaded
      return
    }
    const mayBeUnloaded = first?.tellsOnceLoaded && !this.awaitsLoad
    if (!loaded && !mayBeUnloaded) {
      // Another kind of server may have taken the port.
      await this.replaceServer(client)
      if (this.server !== first) loaded = await this.server?.loaded(client, this.model, asking)
    }
    if (this.server && !loaded?.window && !mayBeUnloaded) this.pause()
    this.awaitsLoad = !loaded?.window && Boolean(this.server?.tellsOnceLoaded)
    if (loaded?.window && loaded.window !== this.loaded?.window) this.lesson.forget()
    if (loaded?.window) this.pauses = 0
    // One bad answer does not make a known window unknown.
    if (loaded?.window || (loaded && !this.isTold)) this.loaded = loaded
  }

  private async attempt(ask: () => Promise<void>): Promise<void> {
    if (Date.now() < this.pausedUntil) return
    try {
      await ask()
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
