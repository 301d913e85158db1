/** What the user is told about replies and routes. An error holds no command, since hosts act on words in one. */
import { ownCommand } from '../command.ts'
import { withoutStatusLookalikes } from '../protocol/error-response.ts'
import type { FaultKind, ReplyFault } from '../reply/fault.ts'
import type { Loop } from '../reply/loops.ts'

const IN_PIECES = 'Ask for the work in smaller pieces, or give the model more room.'
const CHECK_PARSER = "Send your message again; if this recurs, check the server's tool parser."

const NEXT_STEPS: Partial<Record<FaultKind, string>> = {
  'cut reply': IN_PIECES,
  'cut call': IN_PIECES,
  'broken stream': "Check the server's log, then send your message again.",
  'swallowed call': CHECK_PARSER,
  'server parse error': CHECK_PARSER,
  'hidden context': 'Give the model a larger window, or ask for less at once.',
  'harmful call':
    'Put the task in other words. If lines may go, tell the model to overwrite the file.',
}

export function endOfTurn({ kind, message }: ReplyFault, retries: number): string {
  if (!retries || kind === 'untrusted call')
    return withoutStatusLookalikes(`toolcall-guard: ${message}`)
  const cause =
    kind === 'hidden context'
      ? 'The model kept acting on things that the window had no room to show.'
      : message
  const next = NEXT_STEPS[kind] ?? 'Send your message again, or put it in other words.'
  return withoutStatusLookalikes(
    `toolcall-guard: ${cause} Asking the model again did not help, so the turn ends here. ${next}`,
  )
}

export const endOfLoop = ({ tools, rounds }: Loop): string =>
  withoutStatusLookalikes(
    `toolcall-guard: The model is in a loop: it made the same call to ${tools.join(', ')} ${rounds} times with the same result, ` +
      'and went on when told so. The turn ends here. Tell it what to do instead.',
  )

export const rescueNotice = (model: string): string =>
  `${model} wrote a tool call as text, and it was passed on as a call. ` +
  `If this is frequent, the server's tool parser may not match the model. To check, run: ${ownCommand()} doctor`

export const unguardedNotice = (path: string): string =>
  `requests to ${path} are not guarded: calls are not repaired and nothing is fitted to the window. ` +
  `Only the Chat Completions API is. For settings that use it, run: ${ownCommand()} doctor`

export const UNREADABLE_ROUTES =
  "the host's routes could not be read, so only a server on this machine is fully guarded; " +
  'other servers get call IDs repaired and no more. Update toolcall-guard. The cause'
