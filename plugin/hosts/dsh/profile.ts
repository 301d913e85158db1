/** How DSH writes its requests. It injects instructions, context and skills as further user messages. */
import type { HostProfile } from '../../profile.ts'
import { type Message, textOf } from '../../protocol/chat.ts'
import { BRIEFS, briefPrompt } from './briefs.ts'
import { shortenDeclarations } from './code-mode.ts'
import { dshForms } from './forms.ts'
import stock from './stock-sentences.json' with { type: 'json' }

const startsWith = (message: Message | undefined, start: string): boolean =>
  message !== undefined && textOf(message).startsWith(start)

let sentences: Set<string> | undefined

export const dshProfile: HostProfile = {
  ...dshForms,
  name: 'DSH',
  stockSentences: () => (sentences ??= new Set(stock.split(' '))),
  briefPrompt,
  stockPromptEnd: /^## Writing code for run_code$|(?!.)/ms,
  shortenDeclarations,
  briefs: BRIEFS,
  purposeOf({ messages, tools }) {
    if (startsWith(messages.at(-1), 'You are now acting as a compaction engine'))
      return 'compaction'
    return !tools?.length && startsWith(messages[0], 'Create a concise title') ? 'title' : 'chat'
  },
}
