/** Times compaction around the budget: holds pi's back, and summarises between turns when that falls due. */
import type { Notices } from '../../guard/notices.ts'
import type { Summaries } from '../../guard/summaries.ts'
import type { Display } from './display.ts'
import type { Context, Pi, TurnEnd } from './host.ts'
import { keyOf } from './routes.ts'
import { compactionEntry } from './summary.ts'

export interface Timing {
  summaries: Summaries
  notices: Notices
  display: Display
  /** Whether the budget looks after the selected model. */
  isBudgeted(context: Context): boolean
}

/** A run without a UI exits after its turn. Only one that continues a conversation is likely to be continued. */
const mayGoOn = ({ context: { llmMessages } }: TurnEnd, { hasUI }: Context): boolean =>
  hasUI || llmMessages.filter(({ role }) => role === 'user').length > 1

export function timeCompaction(pi: Pi, { summaries, notices, display, isBudgeted }: Timing): void {
  let heldBack = false
  pi.on('session_before_compact', ({ reason }, context) => {
    const { model } = context
    heldBack =
      reason === 'threshold' &&
      model !== undefined &&
      isBudgeted(context) &&
      !summaries.leavesToHost(keyOf(model))
    return heldBack ? { cancel: true } : undefined
  })
  // In a small window pi tries after every step, and says each time that it was cancelled.
  pi.on('session_compact_failed', () => {
    if (heldBack) display.clearHostStatus()
    heldBack = false
  })

  pi.on('agent_before_settle', async (end, context) => {
    const { model, signal } = context
    try {
      const isOver = end.outcome === 'completed' && !end.continue
      if (!model || !isOver || !summaries.take(context.sessionManager.getSessionId())) return
      if (pi.getSettings().compaction?.enabled === false || !mayGoOn(end, context)) return
      const entry = await display.during('summarising the conversation', () =>
        compactionEntry(end.context, model, context),
      )
      return { entries: [...end.entries, entry] }
    } catch (error) {
      if (!signal?.aborted) notices.failure('the conversation could not be compacted', error)
    }
  })
}
