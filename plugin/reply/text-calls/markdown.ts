/** Follows Markdown a character at a time, to know whether the next one is inside code or a quotation. */

const FENCE_LENGTH = 3
const BLOCK_INDENT = 4

interface Delimiter {
  character: string
  length: number
  startsLine: boolean
}

export class Markdown {
  /** How many characters have passed since the last code block. */
  sinceBlock = 0
  private lineIsBlank = true
  private indent = 0
  /** An indented line is code only after an empty line that follows text, or after more such code. */
  private above: 'nothing' | 'text' | 'gap' = 'nothing'
  /** A `>` quotes its line only if a space follows, since Functionary's calls begin with `>>>`. */
  private quoting: 'no' | 'perhaps' | 'yes' = 'no'
  /** Backticks or tildes whose number is not yet known. */
  private run?: Delimiter
  private span?: Delimiter
  private spanHasSpace = false
  private fence?: Delimiter
  /** The line so far ends with the fence, which closes if nothing else follows. */
  private fenceMayClose = false

  isQuotedAt(character: string): boolean {
    if (this.run && character !== this.run.character) this.endRun(this.run)
    if (this.run || this.span || this.fence) return true
    return this.quoting === 'yes' || this.inIndentedBlock
  }

  private get inIndentedBlock(): boolean {
    return this.above === 'gap' && this.indent >= BLOCK_INDENT
  }

  /** `isQuotedAt` must have seen the character first. */
  pass(character: string): void {
    this.sinceBlock++
    if (character === '\n') this.endLine()
    else if (character <= ' ') this.passSpace(character)
    else {
      if (this.quoting !== 'yes')
        this.quoting = character === '>' && this.lineIsBlank ? 'perhaps' : 'no'
      if (this.run) this.run.length++
      else if (character === '`' || (character === '~' && this.lineIsBlank))
        this.run = { character, length: 1, startsLine: this.lineIsBlank }
      this.lineIsBlank = false
      this.fenceMayClose = false
    }
  }

  private passSpace(character: string): void {
    if (character === '\r') return
    this.spanHasSpace = true
    if (this.lineIsBlank) this.indent += character === '\t' ? BLOCK_INDENT : 1
    if (this.quoting === 'perhaps') this.quoting = 'yes'
  }

  private endRun(run: Delimiter): void {
    const { fence, span } = this
    this.run = undefined
    if (fence) this.fenceMayClose = run.character === fence.character && run.length >= fence.length
    else if (span && !(run.startsLine && run.length >= FENCE_LENGTH)) {
      if (run.character === span.character && run.length === span.length) this.span = undefined
    } else if (run.character === '`' || run.length >= FENCE_LENGTH) {
      this.span = run
      this.spanHasSpace = false
    }
  }

  private endLine(): void {
    const { span } = this
    if (this.fenceMayClose) {
      this.fence = undefined
      this.fenceMayClose = false
      this.sinceBlock = 0
    }
    // Models also open a block at the end of a sentence.
    if (span && span.length >= FENCE_LENGTH && (span.startsLine || !this.spanHasSpace))
      this.fence = span
    if (this.fence || this.lineIsBlank) this.span = undefined
    if (!this.lineIsBlank && !this.inIndentedBlock) this.above = 'text'
    else if (this.above === 'text') this.above = 'gap'
    this.lineIsBlank = true
    this.indent = 0
    this.quoting = 'no'
  }
}
