/**
 * A place in text that may not have all arrived. A look that depends on what has yet to come throws
 * `MORE_NEEDED`, so whatever a reader concludes is the same at any split of the stream.
 */

/** `open` while more may come; then whether the model stopped by itself or was interrupted. */
export type Ending = 'open' | 'stopped' | 'cut'

export const MORE_NEEDED = Symbol('more text is needed')

/** Thrown where text that began as a call stops making sense. */
export class Malformed {
  /** The text ran out, as opposed to going wrong. */
  readonly cut: boolean

  constructor(cut: boolean) {
    this.cut = cut
  }
}

const SPACE = /\s*/y

export class Cursor {
  readonly text: string
  readonly ending: Ending
  at: number
  /** Some look has met the end of the text since this was last cleared. */
  ranOut = false

  constructor(text: string, ending: Ending = 'stopped', at = 0) {
    this.text = text
    this.ending = ending
    this.at = at
  }

  get done(): boolean {
    return this.peek() === ''
  }

  peek(): string {
    if (this.at >= this.text.length) this.meetEnd()
    return this.text.charAt(this.at)
  }

  sees(literal: string): boolean {
    const { text, at } = this
    if (text.startsWith(literal, at)) return true
    if (text.length - at < literal.length && literal.startsWith(text.slice(at))) this.meetEnd()
    return false
  }

  take(literal: string): boolean {
    const seen = this.sees(literal)
    if (seen) this.at += literal.length
    return seen
  }

  takeAny(literals: readonly string[]): string | undefined {
    return literals.find((literal) => this.take(literal))
  }

  /** `characters` is a sticky pattern of one repeated class. */
  takeWhile(characters: RegExp): string {
    const start = this.at
    characters.lastIndex = start
    if (characters.test(this.text)) this.at = characters.lastIndex
    if (this.at >= this.text.length) this.meetEnd()
    return this.since(start)
  }

  skipSpace(): string {
    return this.takeWhile(SPACE)
  }

  /** Moves to the next `literal`, or to the end if there is none. */
  seek(literal: string): boolean {
    const found = this.text.indexOf(literal, this.at)
    if (found < 0) this.meetEnd()
    this.at = found < 0 ? this.text.length : found
    return found >= 0
  }

  since(start: number): string {
    return this.text.slice(start, this.at)
  }

  /** Moves only if `read` finds something. */
  attempt<Result>(read: () => Result): Result {
    const start = this.at
    const result = read()
    if (!result) this.at = start
    return result
  }

  /** Never moves. */
  lookAhead<Result>(read: () => Result): Result {
    const start = this.at
    const result = read()
    this.at = start
    return result
  }

  fail(): never {
    throw new Malformed(this.ranOut)
  }

  private meetEnd(): void {
    if (this.ending === 'open') throw MORE_NEEDED
    this.ranOut = true
  }
}

export function orMalformed<Result>(read: () => Result): Result | Malformed {
  try {
    return read()
  } catch (thrown) {
    if (thrown instanceof Malformed) return thrown
    throw thrown
  }
}
