/**
 * Gives DSH's own context meter the real window. The meter divides the server's count by the window in the
 * conversation's latest `request/context` event, which DSH fills from the settings: 262,144 unless declared.
 */
import type { Notices } from '../../../guard/notices.ts'
import { type Context, modelKey, type Services } from '../context.ts'
import type { Board } from './board.ts'

export const METER_FAILED = "DSH's context meter could not be given the real window"

export function correctMeter(
  scope: Context & Pick<Services, 'llm' | 'sessions'>,
  board: Board,
  notices: Notices,
): void {
  const { llm, sessions } = scope
  const windows = new Map<string, number>()

  // A window is learned during a request, after DSH wrote its event, so that step needs one more.
  board.onUpdate = ({ report }, id) => {
    // A summary may be written by another model.
    if (report?.purpose === 'compaction') return
    notices.attempt(METER_FAILED, () => {
      const session = sessions.get(id)
      const stored = session?.requestContext()
      if (!session || !stored) return
      if (!report) return void windows.delete(modelKey(stored))
      windows.set(modelKey(stored), report.window)
      if (stored.contextWindow !== report.window)
        session.append('request/context', { ...stored, contextWindow: report.window })
    })
  }

  const { prepareCall } = llm
  if (!prepareCall) return
  llm.prepareCall = async function (...call) {
    const prepared = await prepareCall.apply(this, call)
    const contextWindow = prepared?.config && windows.get(modelKey(prepared.config))
    return contextWindow
      ? { ...prepared, context: { ...prepared.context, contextWindow } }
      : prepared
  }
  scope.effect(() => () => {
    windows.clear()
    board.onUpdate = undefined
  })
}
