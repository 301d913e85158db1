/** How OpenCode writes its requests. One system message holds the stock prompt, then AGENTS.md and the skills. */
import type { Dialect, UserText } from '../budget/dialect.ts'
import { textOf } from '../chat.ts'
import { BRIEFS, briefPrompt } from './briefs.ts'
import stock from './stock-sentences.json' with { type: 'json' }

const KINDS: [RegExp, UserText][] = [
  [/^<system-reminder>\s*The user sent/, 'words'],
  [/^\s*<system-reminder>/, 'instructions'],
  [/^(?:Called the Read tool with|<path>|Attached (?:image|media).* from tool result)/, 'attachment'],
]

const TRANSCRIPT = /(?<=<conversation>\n)\[(?:User|Assistant|Tool).*(?=\n<\/conversation>)/s
const SUMMARY_PROMPTS =
  /^Provide a detailed prompt for continuing our conversation|<conversation>\n\[(?:User|Assistant)/

let sentences: Set<string> | undefined

export const openCodeDialect: Dialect = {
  name: 'OpenCode',
  stockSentences: () => (sentences ??= new Set(stock.split(' '))),
  briefPrompt,
  stockPromptEnd: /^You are powered by the model named/m,
  briefs: BRIEFS,
  coreTools: new Set(['bash', 'read', 'edit', 'multiedit', 'write', 'apply_patch', 'glob', 'grep', 'list', 'skill']),
  skillList: /Skills provide specialized instructions[^<]{0,120}<available_skills>(.*?)<\/available_skills>/s,
  instructionsInSystem: /^Instructions from: .*?(?=Skills provide specialized instructions|(?!.))/ms,
  instructionsInOutput: /\n+<system-reminder>\nInstructions from: .*<\/system-reminder>\s*$/s,
  transcript: TRANSCRIPT,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
  purposeOf({ messages, tools }) {
    const [first, last] = [messages[0], messages.at(-1)]
    if (tools?.length || !first || !last) return 'chat'
    if (textOf(first).startsWith('You are a title generator')) return 'title'
    return SUMMARY_PROMPTS.test(textOf(last)) ? 'compaction' : 'chat'
  },
}
