/** What a host needs to know to time its own compaction around the budget. */
import type { Fit } from '../budget/fit.ts'

export class Summaries {
  private readonly unfitted = new Set<string>()
  private readonly due = new Set<string>()

  /** `model` is `provider/model`. */
  note(model: string, session: string | undefined, fit: Fit | undefined): void {
    if (fit) this.unfitted.delete(model)
    else this.unfitted.add(model)
    if (!session || fit?.report.purpose === 'title') return
    if (fit?.summaryDue) this.due.add(session)
    else this.due.delete(session)
  }

  /** With no known window the budget does nothing, so the host must compact as it always did. */
  leavesToHost(model: string): boolean {
    return this.unfitted.has(model)
  }

  /** True once for each time that a summary falls due. */
  take(session: string): boolean {
    return this.due.delete(session)
  }
}
