/** Hosts re-parse all of a call's arguments on every fragment, so past this size a burst is passed on as one. */
const BURST_FROM_LENGTH = 16_384
const BURST_MS = 250

/** One call's arguments: follows strings and brackets to know where they end, and is as lenient as pi-ai. */
export class Arguments {
  text = ''
  started = false
  closed = false
  /** They are not JSON at all, but tags for example, so no bracket closes them. */
  opaque = false
  private depth = 0
  /** The quote that opened the string being read. Some models quote as Python does. */
  private quote = ''
  private escaped = false
  private unsent = ''
  private unsentSince = 0

  get cut(): boolean {
    return this.quote !== '' || this.depth > 0
  }

  /** The fragment opens an object's first key, which cannot happen inside a string. */
  isRestartedBy(fragment: string): boolean {
    return this.quote === '"' && /^\s*\{\s*"\w/.test(fragment)
  }

  /** Takes text up to the closing bracket and returns what follows it. */
  append(fragment: string): string {
    let end = 0
    while (end < fragment.length && !this.closed) this.scan(fragment.charAt(end++))
    if (end > 0) {
      const taken = fragment.slice(0, end)
      if (!this.unsent) this.unsentSince = Date.now()
      this.text += taken
      this.unsent += taken
    }
    return fragment.slice(end)
  }

  /** The text that the host has not had yet, unless a burst is still gathering. */
  take(force: boolean): string {
    const gathering =
      this.text.length > BURST_FROM_LENGTH &&
      !this.closed &&
      this.unsent.length < this.text.length / 4 &&
      Date.now() - this.unsentSince < BURST_MS
    if (gathering && !force) return ''
    const text = this.unsent
    this.unsent = ''
    return text
  }

  private scan(character: string): void {
    if (this.opaque) return
    if (this.escaped) this.escaped = false
    else if (this.quote) {
      this.escaped = character === '\\'
      if (character === this.quote) this.quote = ''
    } else if (character > ' ') {
      this.opaque = !this.started && !'{["'.includes(character)
      this.started = true
      if (this.opaque) return
      if (character === '"' || character === "'") this.quote = character
      else if (character === '{' || character === '[') this.depth++
      else if (character === '}' || character === ']') this.closed = --this.depth <= 0
    }
  }
}
