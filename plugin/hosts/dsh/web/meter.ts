/**
 * Gives DSH's own context meter the real window. The meter divides the server's count by the window in the
 * conversation's latest `request/context` event, which DSH fills from the settings: 262,144 unless declared.
 */
import type { LogEntry } from '../../../guard/log.ts'
import type { Notices } from '../../../guard/notices.ts'
import { type Context, modelKey, type Services, type Session } from '../context.ts'
import type { Board } from './board.ts'

export const METER_FAILED = "DSH's context meter could not be given the real window"

export function correctMeter(
  scope: Context & Pick<Services, 'llm'>,
  board: Board,
  notices: Notices,
): void {
  const windows = new Map<string, number>()
  /** DSH rejects a stored conversation with this event outside a turn, and a request can outlast a stopped one. */
  const inStep = new Map<string, Session>()

  /** A window is learned during a request, after DSH wrote its event, so that step needs one more. */
  function learn({ model, report }: LogEntry, id: string): void {
    const session = inStep.get(id)
    const stored = session?.requestContext()
    if (!session || stored?.model !== model || !report) return
    windows.set(modelKey(stored), report.window)
    if (stored.contextWindow !== report.window)
      session.append('request/context', { ...stored, contextWindow: report.window })
  }

  scope.on('session/event', (session, event) => {
    if (event?.type === 'step/start') inStep.set(session.id, session)
    if (event?.type === 'step/end' || event?.type === 'turn/end') inStep.delete(session.id)
  })
  board.onUpdate = (entry, id) => notices.attempt(METER_FAILED, () => learn(entry, id))
  scope.effect(() => () => {
    windows.clear()
    board.onUpdate = undefined
  })

  const { llm } = scope
  const { prepareCall } = llm
  if (!prepareCall) return
  llm.prepareCall = async function (...call) {
    const prepared = await prepareCall.apply(this, call)
    const contextWindow = prepared?.config && windows.get(modelKey(prepared.config))
    return contextWindow
      ? { ...prepared, context: { ...prepared.context, contextWindow } }
      : prepared
  }
}
