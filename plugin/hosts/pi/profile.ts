/** How pi writes its requests. One system message holds the stock prompt, then a tagged section for each addition. */
import type { HostProfile } from '../../profile.ts'
import { type Message, textOf } from '../../protocol/chat.ts'
import { BRIEFS, briefPrompt } from './briefs.ts'
import { piForms } from './forms.ts'
import stock from './stock-sentences.json' with { type: 'json' }
import { SUMMARISER } from './summary.ts'

/** pi's own requests for a summary start with the same words as ours. */
const isSummariser = (message: Message | undefined): boolean =>
  message !== undefined && textOf(message).startsWith(SUMMARISER)

/** It holds the paths of pi's own manual, which a small model takes for the project's. */
const DOCS = /^<docs>\n(?:(?!<).*\n)*<\/docs>\n+/m

let sentences: Set<string> | undefined

export const piProfile: HostProfile = {
  ...piForms,
  name: 'pi',
  stockSentences: () => (sentences ??= new Set(stock.split(' '))),
  briefPrompt,
  stockPromptEnd: /^<(?:addendum|project_context|skills|model|cwd)>$/m,
  aside: {
    without: (system) => (DOCS.test(system) ? system.replace(DOCS, '') : undefined),
    cue: /\b(?:pi|extensions?|themes?|SDK|TUI|keybindings?)\b|扩展|主题/i,
  },
  briefs: BRIEFS,
  purposeOf: ({ messages, tools }) =>
    !tools?.length && isSummariser(messages[0]) ? 'compaction' : 'chat',
}
