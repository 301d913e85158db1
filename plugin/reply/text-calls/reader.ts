/**
 * Finds calls that the server passed on as text. Text streams through until something could begin a
 * call. That is held, and then either shown whole or, if it ends the reply, given as calls.
 */
import { settleCall } from '../mending/settle.ts'
import type { CallFault, RawCall, Toolbox } from '../toolbox.ts'
import type { WrittenCall } from './call.ts'
import { HEAD_INITIALS } from './head.ts'
import { LeadIn } from './intent.ts'
import { Markdown } from './markdown.ts'
import { readPassage } from './passage.ts'
import { Cursor, type Ending, MORE_NEEDED } from './syntax/cursor.ts'
import { MARKER_INITIALS, takeThoughtEnd, takeThoughtStart } from './syntax/markers.ts'

export interface TextCalls {
  /** Whole, valid, typed and mended. */
  calls: RawCall[]
  /** The model plainly meant one more call, which cannot run. */
  fault?: CallFault
}

const LEAD_IN_LENGTH = 600
/** Longer held text is read again only when it has grown by half, which keeps the time linear. */
const ALWAYS_REREAD_BELOW = 512
const BREAKS = new Set('\n.:!?>。：！？')

export class TextCallReader {
  private readonly toolbox: Toolbox
  /** The first letters of the words that can begin a call. */
  private readonly initials: Set<string>
  private markdown = new Markdown()
  private held = ''
  private rereadAt = 0
  private recent = ''
  private afterBreak = true
  private thinking = false
  private hasWords = false
  private hasAnswer = false
  private hasQuoted = false
  private found: WrittenCall[] = []

  constructor(toolbox: Toolbox) {
    this.toolbox = toolbox
    const names = toolbox.names.map((name) => name.charAt(0))
    this.initials = new Set([...names, ...HEAD_INITIALS, ...MARKER_INITIALS])
  }

  /** Whether any text that is not blank has been shown outside a thought. */
  get answered(): boolean {
    return this.hasAnswer
  }

  /** Returns what may be shown now. */
  push(text: string): string {
    this.held += text
    return this.held.length < this.rereadAt ? '' : this.release('open')
  }

  /** `cut` says that the reply was interrupted. `text` is what was held and is prose after all. */
  end(cut: boolean): TextCalls & { text: string } {
    const text = this.release(cut ? 'cut' : 'stopped')
    const calls: RawCall[] = []
    for (const written of this.found.splice(0)) {
      const settled = settleCall(written, this.toolbox)
      // What follows a call may depend on it, so it waits for the model's next try.
      if ('fault' in settled) return { text, calls, fault: settled.fault }
      calls.push(settled.call)
    }
    return { text, calls }
  }

  private release(ending: Ending): string {
    const text = this.held
    let at = 0
    let remarks = ''
    try {
      while (at < text.length) {
        const character = text.charAt(at)
        const quoted = this.markdown.isQuotedAt(character)
        if (!this.mayBeginMarkup(character, quoted)) {
          this.pass(character)
          at++
          continue
        }
        const next = this.readMarkup(new Cursor(text, ending, at), quoted)
        if (typeof next === 'number') at = next
        else {
          this.found = next.calls
          remarks = next.text
          break
        }
      }
    } catch (thrown) {
      if (thrown !== MORE_NEEDED) throw thrown
    }
    const shown = text.slice(0, at)
    this.held = ending === 'open' ? text.slice(at) : ''
    this.rereadAt = this.held.length < ALWAYS_REREAD_BELOW ? 0 : this.held.length * 1.5
    this.recent += shown
    if (this.recent.length > 8 * LEAD_IN_LENGTH) this.recent = this.recent.slice(-LEAD_IN_LENGTH)
    return shown + remarks
  }

  private mayBeginMarkup(character: string, quoted: boolean): boolean {
    if (character === '<' || character === '[') return !quoted || this.thinking
    if (quoted) return false
    if (character === '{' || character === ']') return true
    // A code block can be a call only if it is the whole answer.
    if (character === '`') return !this.hasWords
    return this.afterBreak && this.initials.has(character)
  }

  /** Returns the calls that end the reply, or else the place up to which the text is to be shown. */
  private readMarkup(
    cursor: Cursor,
    quoted: boolean,
  ): number | { calls: WrittenCall[]; text: string } {
    const { toolbox, thinking, hasQuoted } = this
    const start = cursor.at
    const leadIn = (): LeadIn => new LeadIn(this.textBefore(cursor.text, start))
    const endsThought = (): boolean =>
      takeThoughtEnd(cursor, thinking) !== undefined && (thinking || !leadIn().opensExample)
    if (cursor.attempt(endsThought)) return this.beginPart('answer', cursor.at)
    if (!this.hasAnswer && takeThoughtStart(cursor)) return this.beginPart('thought', cursor.at)
    const mayCall = !quoted && toolbox.names.length > 0
    const passage = mayCall
      ? readPassage(cursor, { toolbox, leadIn, thinking, hasQuoted })
      : undefined
    if (passage?.kind === 'calls') {
      this.hasAnswer ||= /^\s*\p{L}/u.test(passage.text)
      return passage
    }
    const end = passage?.end ?? start + 1
    for (let at = start; at < end; at++) {
      this.markdown.isQuotedAt(cursor.text.charAt(at))
      this.pass(cursor.text.charAt(at))
    }
    if (passage?.kind === 'quote') {
      this.hasQuoted = !thinking
      this.markdown.sinceBlock = 0
    }
    return end
  }

  private beginPart(part: 'thought' | 'answer', at: number): number {
    this.thinking = part === 'thought'
    this.markdown = new Markdown()
    this.afterBreak = true
    this.hasWords = false
    this.hasAnswer = false
    this.hasQuoted = false
    return at
  }

  private pass(character: string): void {
    this.markdown.pass(character)
    if (character > ' ') {
      this.hasWords = true
      this.hasAnswer = !this.thinking
    }
    if (character !== ' ') this.afterBreak = BREAKS.has(character)
  }

  private textBefore(text: string, at: number): string {
    const length = Math.min(this.markdown.sinceBlock, LEAD_IN_LENGTH)
    const before = this.recent + text.slice(Math.max(at - length, 0), at)
    return before.slice(before.length - length)
  }
}

/** The calls with which a thought ends. Only for a reply in which no answer followed. */
export function callsEndingReasoning(reasoning: string, toolbox: Toolbox, cut: boolean): TextCalls {
  const reader = new TextCallReader(toolbox)
  reader.push(`<think>${reasoning}`)
  const { calls, fault } = reader.end(cut)
  return fault ? { calls, fault } : { calls }
}
