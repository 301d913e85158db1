/** Makes requests wait for each other, in order, where running at once would harm them. */
import { deferred, unlessAborted } from '../../servers/waiting.ts'

export interface Place {
  /** Resolves when the request may go. */
  turn: Promise<void>
  leave(): void
}

export class Queue<Claim> {
  private readonly mayRunTogether: (claims: Claim[]) => boolean
  private entries: { claim: Claim; admit(): void; isRunning: boolean }[] = []

  constructor(mayRunTogether: (claims: Claim[]) => boolean) {
    this.mayRunTogether = mayRunTogether
  }

  get length(): number {
    return this.entries.length
  }

  join(claim: Claim, signal: AbortSignal): Place {
    const { promise, resolve } = deferred()
    const entry = { claim, admit: resolve, isRunning: false }
    const leave = (): void => {
      this.entries = this.entries.filter((other) => other !== entry)
      this.advance()
    }
    this.entries.push(entry)
    this.advance()
    return { turn: unlessAborted(promise, signal), leave }
  }

  /** The first always runs, and none overtakes one that waits. */
  private advance(): void {
    const claims: Claim[] = []
    for (const entry of this.entries) {
      claims.push(entry.claim)
      if (entry.isRunning) continue
      if (claims.length > 1 && !this.mayRunTogether(claims)) return
      entry.isRunning = true
      entry.admit()
    }
  }
}

const turnsByServer = new Map<string, Queue<string>>()

/**
 * Where a server has room for one model, a request for another between our questions and our request
 * would cost two more loads. So requests for different models take turns until each has reached the server.
 */
export function turnsAt(baseUrl: string): Queue<string> {
  const turns = turnsByServer.get(baseUrl) ?? new Queue((models) => new Set(models).size === 1)
  turnsByServer.set(baseUrl, turns)
  return turns
}
