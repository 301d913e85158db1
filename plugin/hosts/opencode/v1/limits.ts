/** Tells OpenCode 1 the real window of each model, and holds its own compaction back. */
import type { Fit } from '../../../budget/fit.ts'
import type { Summaries } from '../../../guard/summaries.ts'
import type { Limit } from '../providers.ts'

/** As `limit.input`, this holds OpenCode's own compaction back and changes nothing else. */
const NEVER_REACHED = 2 ** 40

/** OpenCode takes the reply's limit off `limit.input`, up to this, unless `compaction.reserved` is set. */
const MOST_RESERVED = 20_000

export class Limits {
  /** The user's `compaction.reserved`. */
  reserved: number | undefined
  private readonly summaries: Summaries
  private readonly onNewWindow: () => void
  private readonly own = new Map<string, Pick<Limit, 'context' | 'input'>>()
  private readonly windows = new Map<string, number | undefined>()

  constructor(summaries: Summaries, onNewWindow: () => void) {
    this.summaries = summaries
    this.onNewWindow = onNewWindow
  }

  /** The window in the user's config. `model` is `provider/model`. */
  declared(model: string, limit: Limit | undefined): number | undefined {
    return (this.own.get(model) ?? limit)?.context || undefined
  }

  /** The limits to start with, so that a reopened conversation shows its share before any request. */
  seeded(model: string, limit: Limit | undefined, window: number): Limit {
    this.own.set(model, { context: limit?.context ?? 0, input: limit?.input })
    return { output: 0, ...limit, context: window, input: NEVER_REACHED }
  }

  /** `limit` is the host's, if the request could be traced to a session. */
  onFit(model: string, limit: Limit | undefined, session: string | undefined, fit?: Fit): void {
    this.summaries.note(model, session, fit)
    this.windows.set(model, fit?.report.window)
    if (!limit) return
    const shown = limit.context
    this.hold(model, limit)
    if (limit.context !== shown) this.onNewWindow()
  }

  /** The sidebar divides by `limit.context`. Told only that, OpenCode would compact after every step. */
  hold(model: string, limit: Limit): void {
    const own = this.own.get(model) ?? { context: limit.context, input: limit.input }
    this.own.set(model, own)
    const window = this.windows.get(model)
    if (window) Object.assign(limit, { context: window, input: this.outOfReach(window, limit) })
    else if (this.summaries.leavesToHost(model)) Object.assign(limit, own)
    else if (limit.context) limit.input = NEVER_REACHED
  }

  /** No higher than needed, since a compaction keeps recent turns in proportion to it. */
  private outOfReach(window: number, { output }: Limit): number {
    return 2 * window + (this.reserved ?? Math.min(output || MOST_RESERVED, MOST_RESERVED))
  }
}
