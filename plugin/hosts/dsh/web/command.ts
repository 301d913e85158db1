/** The slash command. It is all that the web UI of DSH 0.1.0 can show, so it repeats the latest notices. */
import type { Notices } from '../../../guard/notices.ts'
import { statusText } from '../../../guard/status.ts'
import type { Agent, Context } from '../context.ts'
import type { Board } from './board.ts'

const FAILED = 'the slash command could not be added'
const REPEATED_NOTICES = 3

interface Sources {
  board: Board
  notices: Notices
  patchLine: string
}

export function addCommand(context: Context, { board, notices, patchLine }: Sources): void {
  const command = {
    name: 'toolcall-guard',
    description: 'Show the window, the last request and any notices',
    handler(invocation?: { agent?: Agent }) {
      const session = invocation?.agent?.session?.id
      const repeated = board.noticesFor(session).slice(-REPEATED_NOTICES)
      const parts = [
        statusText(board.latest(session)),
        ...repeated.map(({ text }) => text.replace(/^toolcall-guard:/, 'Notice:')),
        `Adapter: ${patchLine}`,
      ]
      return { kind: 'success' as const, text: parts.join('\n') }
    },
  }
  notices.attempt(FAILED, () =>
    context.inject(['commands'], (scope) => {
      notices.attempt(FAILED, () => scope.effect(() => scope.commands.register(command)))
    }),
  )
}
