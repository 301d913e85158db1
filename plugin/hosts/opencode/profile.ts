/** How OpenCode 1 and 2 write their requests. One system message holds the stock prompt, AGENTS.md and the skills. */
import type { HostProfile } from '../../profile.ts'
import { textOf } from '../../protocol/chat.ts'
import { BRIEFS, briefPrompt } from './briefs.ts'
import { shortenDeclarations, withoutOwnCatalog } from './declarations.ts'
import { openCodeForms } from './forms.ts'
import stock from './stock-sentences.json' with { type: 'json' }

const TITLE_PROMPTS = /^You are a title generator|^You name conversations so/

/** Version 2 sends these after the whole conversation, with its tools. */
const CHECKPOINT_PROMPTS =
  /^(?:You MUST summarize the conversation above|Update the existing checkpoint in the conversation above|The previous response did not fill in the required summary template)/

const SUMMARY_PROMPTS =
  /^Provide a detailed prompt for continuing our conversation|<conversation>\n\[(?:User|Assistant)/

let sentences: Set<string> | undefined

export const openCodeProfile: HostProfile = {
  ...openCodeForms,
  name: 'OpenCode',
  stockSentences: () => (sentences ??= new Set(stock.split(' '))),
  briefPrompt,
  stockPromptEnd: /^You are powered by the model named|^# Your Model$/m,
  shortenDeclarations,
  aside: { without: withoutOwnCatalog, cue: /opencode|worktree|\bMCP\b|工作树/i, tool: 'execute' },
  briefs: BRIEFS,
  purposeOf({ messages, tools }) {
    const [first, last] = [messages[0], messages.at(-1)]
    if (!first || !last) return 'chat'
    if (last.role === 'user' && CHECKPOINT_PROMPTS.test(textOf(last))) return 'compaction'
    if (tools?.length) return 'chat'
    if (TITLE_PROMPTS.test(textOf(first))) return 'title'
    return SUMMARY_PROMPTS.test(textOf(last)) ? 'compaction' : 'chat'
  },
}
