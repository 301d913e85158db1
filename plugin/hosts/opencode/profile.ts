/** How OpenCode writes its requests. One system message holds the stock prompt, then AGENTS.md and the skills. */
import type { HostProfile } from '../../profile.ts'
import { textOf } from '../../protocol/chat.ts'
import { BRIEFS, briefPrompt } from './briefs.ts'
import { openCodeForms } from './forms.ts'
import stock from './stock-sentences.json' with { type: 'json' }

const SUMMARY_PROMPTS =
  /^Provide a detailed prompt for continuing our conversation|<conversation>\n\[(?:User|Assistant)/

let sentences: Set<string> | undefined

export const openCodeProfile: HostProfile = {
  ...openCodeForms,
  name: 'OpenCode',
  stockSentences: () => (sentences ??= new Set(stock.split(' '))),
  briefPrompt,
  stockPromptEnd: /^You are powered by the model named/m,
  briefs: BRIEFS,
  purposeOf({ messages, tools }) {
    const [first, last] = [messages[0], messages.at(-1)]
    if (tools?.length || !first || !last) return 'chat'
    if (textOf(first).startsWith('You are a title generator')) return 'title'
    return SUMMARY_PROMPTS.test(textOf(last)) ? 'compaction' : 'chat'
  },
}
