/** Reads one reply for what it says about its request, and passes on as much of it as may already be trusted. */
import { readOverflow, showsCrowding } from '../../servers/overflow.ts'
import { unlessAborted } from '../../servers/waiting.ts'
import type { Relay } from './relay.ts'

/** Past this a reply is passed on unjudged, so that an endless one cannot fill memory. */
const MOST_HELD_CHARACTERS = 64 * 2 ** 20

/** A short reply ends within this, and can then be withdrawn whole. Nobody notices the wait. */
const MOMENT_MS = 200

// A quote inside a JSON string has a backslash before it, so text never matches these.
const EVENT_END = /(?<=\n\r?\n|\r\r)/
const CALL = /"tool_calls":\s*\[\s*\{/
const FINISH = /"finish_reason":\s*"[^"]/
const DONE = /^data: ?\[DONE\]/m
const ERROR =
  /^(?:event: ?error|error:|(?:data: ?)?\{\s*"(?:error"\s*:\s*[{"]|object"\s*:\s*"error"))/m

export function promptTokensIn(text: string): number | undefined {
  const digits = /"prompt_tokens":\s*(\d+)/.exec(text)?.[1]
  return Number(digits) || undefined
}

/**
 * How much of a reply waits for its end. Calls can be withdrawn only while held. Text that has streamed stays
 * on the screen, so `start` also keeps it for a moment.
 */
export type Hold = 'nothing' | 'calls' | 'start' | 'all'

export interface Listening {
  relay: Relay
  signal: AbortSignal
  isStreamed: boolean
  /** Asked for each read, since a reply's signature or another request can change it. */
  hold(): Hold
  onSignature(fingerprint: string): void
}

export class Listener {
  promptTokens: number | undefined
  /** An error inside the reply that another request could mend. */
  error: string | undefined
  /** No call or finish has been passed on, so another reply can take its place. */
  canWithdraw = true
  /** The server said why the reply ended. */
  hasFinish = false
  private readonly reply: Response
  private readonly options: Listening
  private held: string[] = []
  private heldCharacters = 0
  /** How many of the held events come before the first call or finish. */
  private heldText = 0
  private isPastText = false
  private isDone = false
  private isFirst = true
  private momentIsOver = false
  private timer: NodeJS.Timeout | undefined

  constructor(reply: Response, options: Listening) {
    this.reply = reply
    this.options = options
  }

  async listen(): Promise<void> {
    const { relay, signal, isStreamed } = this.options
    const reader = this.reply.body?.getReader()
    const stop = (): void => void reader?.cancel().catch(() => {})
    relay.cancelled.addEventListener('abort', stop, { once: true })
    const decoder = new TextDecoder()
    let partial = ''
    try {
      while (reader && !this.isDone) {
        const { value } = await reader.read()
        if (!value) break
        const text = decoder.decode(value, { stream: true })
        partial += text
        if (isStreamed && /[\r\n]/.test(text)) partial = this.takeEvents(partial)
        if (partial.length > MOST_HELD_CHARACTERS) partial = this.giveUp(partial)
        if (isStreamed && !this.error) this.pass()
        await unlessAborted(relay.ready(), signal)
      }
      if (partial) this.take(partial)
    } catch (error) {
      // What arrived before the connection broke is passed on, unless all of it was in doubt.
      if (this.options.hold() !== 'all') this.release(this.held.length)
      throw error
    } finally {
      clearTimeout(this.timer)
      stop()
    }
  }

  /** Passes on all that is held, and ends the response. */
  accept(): void {
    this.options.relay.end(this.held.join(''), this.reply)
  }

  /** Returns what is left of an unfinished event. */
  private takeEvents(text: string): string {
    const events = text.split(EVENT_END)
    const unfinished = /(?:\n\r?\n|\r\r)$/.test(text.slice(-3)) ? '' : events.pop()
    for (const event of events) this.take(event)
    return unfinished ?? ''
  }

  private take(event: string): void {
    if (this.isFirst && event.includes('"choices"')) {
      this.isFirst = false
      this.options.onSignature(/"system_fingerprint":\s*"([^"]*)"/.exec(event)?.[1] ?? '')
    }
    this.promptTokens = promptTokensIn(event) ?? this.promptTokens
    if (ERROR.test(event) && (readOverflow(event) || showsCrowding(event))) this.error = event
    this.isDone ||= this.error !== undefined || DONE.test(event)
    this.hasFinish ||= FINISH.test(event)
    this.isPastText ||= this.hasFinish || this.isDone || CALL.test(event)
    this.held.push(event)
    this.heldCharacters += event.length
    if (!this.isPastText) this.heldText++
  }

  private pass(): void {
    const hold = this.heldCharacters > MOST_HELD_CHARACTERS ? 'nothing' : this.options.hold()
    if (hold === 'start') this.timer ??= setTimeout(() => this.endMoment(), MOMENT_MS)
    const textMayPass = hold === 'calls' || (hold === 'start' && this.momentIsOver)
    if (hold === 'nothing') this.release(this.held.length)
    else if (textMayPass) this.release(this.heldText)
    this.options.relay.pulse()
  }

  private endMoment(): void {
    this.momentIsOver = true
    this.pass()
  }

  private giveUp(partial: string): string {
    this.held.push(partial)
    this.release(this.held.length)
    return ''
  }

  private release(count: number): void {
    if (!count) return
    if (count > this.heldText) this.canWithdraw = false
    const text = this.held.splice(0, count).join('')
    this.heldText = Math.max(0, this.heldText - count)
    this.heldCharacters = Math.max(0, this.heldCharacters - text.length)
    this.options.relay.write(text, this.reply)
  }
}
