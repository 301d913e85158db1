/** How DSH writes its requests. It injects instructions, context and skills as further user messages. */
import type { Dialect, UserText } from '../budget/dialect.ts'
import { type Message, textOf } from '../chat.ts'
import { BRIEFS, briefPrompt } from './briefs.ts'
import { shortenDeclarations } from './code-mode.ts'
import stock from './stock-sentences.json' with { type: 'json' }

const KINDS: [RegExp, UserText][] = [
  [/^<system-reminder>\s*(?:A skill is|The available skill catalog)/, 'skills'],
  [/^<system-reminder>/, 'instructions'],
  [/^Current runtime context/, 'context'],
  [/^<skill_content/, 'skill'],
  [/^Attached image\(s\) from tool result/, 'attachment'],
]

const startsWith = (message: Message | undefined, start: string): boolean =>
  message !== undefined && textOf(message).startsWith(start)

let sentences: Set<string> | undefined

export const dshDialect: Dialect = {
  name: 'DSH',
  stockSentences: () => (sentences ??= new Set(stock.split(' '))),
  briefPrompt,
  stockPromptEnd: /^## Writing code for run_code$|(?!.)/ms,
  shortenDeclarations,
  briefs: BRIEFS,
  coreTools: new Set([
    'bash',
    'pwsh',
    'read',
    'edit',
    'write',
    'glob',
    'grep',
    'str_replace_editor',
    'run_code',
    'skill',
  ]),
  skillList: /^<system-reminder>[^<]*<available_skills>(.*?)<\/available_skills>.*<\/system-reminder>/s,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
  purposeOf({ messages, tools }) {
    if (startsWith(messages.at(-1), 'You are now acting as a compaction engine')) return 'compaction'
    return !tools?.length && startsWith(messages[0], 'Create a concise title') ? 'title' : 'chat'
  },
}
