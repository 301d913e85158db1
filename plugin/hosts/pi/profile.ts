/** How pi writes its requests. One system message holds the stock prompt, then a tagged section for each addition. */
import type { HostProfile } from '../../profile.ts'
import { textOf } from '../../protocol/chat.ts'
import { BRIEFS, briefPrompt } from './briefs.ts'
import { piForms } from './forms.ts'
import stock from './stock-sentences.json' with { type: 'json' }

let sentences: Set<string> | undefined

export const piProfile: HostProfile = {
  ...piForms,
  name: 'pi',
  stockSentences: () => (sentences ??= new Set(stock.split(' '))),
  briefPrompt,
  stockPromptEnd: /^<(?:addendum|project_context|skills|model|cwd)>$/m,
  briefs: BRIEFS,
  purposeOf({ messages: [first], tools }) {
    const isSummary = first && textOf(first).startsWith('You are a context summarization assistant')
    return isSummary && !tools?.length ? 'compaction' : 'chat'
  },
}
