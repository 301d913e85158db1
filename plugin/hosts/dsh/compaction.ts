/**
 * Times DSH's automatic compaction. Before each step DSH compares the unfitted size with the window that
 * `resolveModelInfo` gives, so that is where to hold compaction back, or to bring it on between turns.
 */
import type { Notices } from '../../guard/notices.ts'
import type { Summaries } from '../../guard/summaries.ts'
import type { Context, Llm, Step } from './context.ts'

const NEVER_REACHED = 2 ** 40

/** DSH compacts again at once unless the total falls by a fifth, which takes this much history. */
const LEAST_HISTORY_SHARE = 0.45

export interface Timing {
  summaries: Summaries
  notices: Notices
  isBudgeted(provider: string): boolean
}

export function timeCompaction(context: Context, { summaries, notices, isBudgeted }: Timing): void {
  const steps = new WeakMap<AbortSignal, Step>()
  context.on(
    'agent/pre-step',
    (step, next) => {
      if (step?.signal) steps.set(step.signal, step)
      return next()
    },
    { prepend: true },
  )

  const windowFor = ({ agent: { session }, step }: Step): number => {
    const size =
      step === 1 && summaries.take(session.id) && context.get('tokenMeter')?.measure(session)
    return size && size.surfaceTokens >= size.totalTokens * LEAST_HISTORY_SHARE
      ? size.totalTokens
      : NEVER_REACHED
  }

  const wrap = (llm: Llm): (() => void) => {
    const original = llm.resolveModelInfo
    let active = true
    llm.resolveModelInfo = async function (provider, model, signal) {
      const info = await original.call(this, provider, model, signal)
      const step = active && signal && steps.get(signal)
      const contextWindow = notices.attempt("DSH's compaction could not be timed", () =>
        step && isBudgeted(provider) && !summaries.leavesToHost(`${provider}/${model}`)
          ? windowFor(step)
          : undefined,
      )
      return contextWindow ? { ...info, context: { ...info.context, contextWindow } } : info
    }
    return () => {
      active = false
    }
  }
  context.inject(['llm'], (scope) => {
    notices.attempt("DSH's compaction could not be timed", () =>
      scope.effect(() => wrap(scope.llm)),
    )
  })
}
