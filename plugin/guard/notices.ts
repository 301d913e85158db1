import { describeError, printable } from '../errors.ts'

const REMEMBERED = 1000

/** Tells the user each thing once, on one line. */
export class Notices {
  private readonly said = new Set<string>()
  private readonly show: (line: string) => void

  constructor(show: (line: string) => void) {
    this.show = show
  }

  /** Notices with one `topic` count as the same. */
  say(text: string, topic = text): void {
    if (this.said.has(topic)) return
    if (this.said.size >= REMEMBERED) this.said.clear()
    this.said.add(topic)
    this.sayEachTime(text)
  }

  sayEachTime(text: string): void {
    this.show(`toolcall-guard: ${printable(text)}`)
  }

  /** For a host that outlives its conversations. */
  forget(): void {
    this.said.clear()
  }

  failure(what: string, error: unknown): void {
    this.say(`${what}: ${describeError(error)}`, what)
  }

  /** Runs work that the host can do without. */
  attempt<Result>(what: string, work: () => Result): Result | undefined {
    try {
      return work()
    } catch (error) {
      this.failure(what, error)
      return undefined
    }
  }
}
