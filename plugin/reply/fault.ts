import type { Ending } from './stage.ts'

export type FaultKind =
  | 'empty reply'
  | 'reasoning only'
  | 'swallowed call'
  | 'cut reply'
  | 'broken stream'
  | 'server parse error'
  | 'cut call'
  | 'unknown tool'
  | 'missing argument'
  | 'unreadable arguments'
  /** The call rests on a file or a definition that the budget had left out. */
  | 'hidden context'
  /** The call would plainly spoil a file. */
  | 'harmful call'
  /** A tiny model would change a file in a way that the user's words do not bear out. */
  | 'untrusted call'

/** Why a reply, or one call of it, cannot run. Its message is one sentence, and holds no argument's value but a path. */
export class ReplyFault extends Error {
  readonly kind: FaultKind
  /** The offered tool that was meant, if known. */
  readonly tool: string | undefined

  /** The keys of the call's arguments, if they could be read. */
  readonly given: string[] | undefined

  constructor(kind: FaultKind, message: string, tool?: string, given?: string[]) {
    super(message)
    this.kind = kind
    this.tool = tool
    this.given = given
  }
}

export function cutCall(tool: string, why = ''): ReplyFault {
  const label = tool ? `The call to ${JSON.stringify(tool.slice(0, 64))}` : 'A tool call'
  return new ReplyFault('cut call', `${label} was cut short and did not run. ${why}`.trim(), tool)
}

/** Hosts retry a request by themselves on these very words. */
export const STREAM_ENDED = 'The stream ended before the reply did; check the server.'

export function whyCut(ending: Ending): string {
  if (ending === undefined) return STREAM_ENDED
  if (ending === 'length')
    return 'The reply reached its output limit; ask for the work in smaller pieces.'
  if (ending === 'stop' || ending === 'tool_calls')
    return 'The server ended the reply inside its arguments; ask again.'
  return `The server stopped the reply with the reason "${ending}"; check its log.`
}
