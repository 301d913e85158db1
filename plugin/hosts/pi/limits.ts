/**
 * Writes the real limits into pi's model objects, in memory only. pi's footer measures against `contextWindow`.
 * A reply that is cut below `maxTokens` it takes for an overflow, and throws away without a word.
 */
import type { Report } from '../../budget/report.ts'
import type { Declared } from '../../guard/model.ts'
import type { Limits, Model } from './host.ts'

/** What pi assumes of a model whose entry gives no window. */
const DEFAULT_WINDOW = 128_000

export class RealLimits {
  private readonly originals = new Map<Model, Limits>()

  /** What the user's settings say, whatever has been written over it. */
  declared(model: Model): Declared {
    const { contextWindow, maxTokens } = this.originals.get(model) ?? model
    return {
      window: contextWindow === DEFAULT_WINDOW ? undefined : contextWindow,
      // pi lowers the cap that it sends, down to one token, by its own guess at the prompt.
      replyCap: maxTokens,
    }
  }

  /** Without a report the window is unknown, and the model gets its own limits back. */
  update(model: Model, report: Report | undefined): void {
    const { contextWindow, maxTokens } = this.originals.get(model) ?? model
    this.originals.set(model, { contextWindow, maxTokens })
    model.contextWindow = report?.window ?? contextWindow
    model.maxTokens = report?.reply || maxTokens
  }

  restore(): void {
    for (const [model, limits] of this.originals) Object.assign(model, limits)
    this.originals.clear()
  }
}
