/**
 * Times DSH's automatic compaction. Before each step DSH asks its engine to compact under "pressure", which it judges
 * by the unfitted size, and in 0.2 never finds in a window under 64K. For a budgeted model that check is replaced:
 * nothing happens until the budget wants a summary, and then the engine compacts as it does after an overflow.
 */
import type { Notices } from '../../guard/notices.ts'
import type { Summaries } from '../../guard/summaries.ts'
import { type Agent, type Context, modelKey } from './context.ts'

const UNTIMED = "DSH's compaction could not be timed"

type Trigger = 'pressure' | 'context-overflow'

interface Engine {
  compactIfNeeded(agent: Agent, trigger: Trigger, signal: AbortSignal): Promise<unknown>
}

export interface Timing {
  summaries: Summaries
  notices: Notices
  isBudgeted(provider: string): boolean
}

/** The classes' prototypes, since in the web UI each preset has an engine that no other plugin can reach. */
function enginesIn(context: Context): Engine[] {
  return [...context.registry.values()]
    .map(({ callback }) => callback.prototype as Partial<Engine> | undefined)
    .filter((prototype): prototype is Engine => typeof prototype?.compactIfNeeded === 'function')
}

export function timeCompaction(context: Context, { summaries, notices, isBudgeted }: Timing): void {
  const startingTurn = new WeakSet<Agent>()
  const originals = new Map<Engine, Engine['compactIfNeeded']>()

  function decide(agent: Agent): 'leave' | 'hold' | 'compact' {
    const target = agent.session.requestHeader()?.config
    if (!target || !isBudgeted(target.provider) || summaries.leavesToHost(modelKey(target)))
      return 'leave'
    return startingTurn.has(agent) && summaries.take(agent.session.id) ? 'compact' : 'hold'
  }

  function takeOver(engine: Engine): void {
    const original = engine.compactIfNeeded
    originals.set(engine, original)
    engine.compactIfNeeded = async function (agent, trigger, signal) {
      const decision = trigger === 'pressure' && notices.attempt(UNTIMED, () => decide(agent))
      if (decision === 'hold') return null
      const forced = decision === 'compact' ? 'context-overflow' : trigger
      return original.call(this, agent, forced, signal)
    }
  }

  context.effect(() => () => {
    for (const [engine, original] of originals) engine.compactIfNeeded = original
  })
  context.on(
    'agent/pre-step',
    (event, next) => {
      notices.attempt(UNTIMED, () => {
        if (event.step === 1) startingTurn.add(event.agent)
        else startingTurn.delete(event.agent)
        for (const engine of enginesIn(context)) if (!originals.has(engine)) takeOver(engine)
      })
      return next()
    },
    { prepend: true },
  )
}
