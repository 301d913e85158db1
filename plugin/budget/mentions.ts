/** Finds the tools and skills that a conversation asks for, which are then shown though the rest are not. */
import { nameOfCall } from '../protocol/chat.ts'
import type { Item } from './history/items.ts'

const WORD = /[\w-]+/g
const MARKED_AS_NAME = /[`"']\0[`"']|\0 ?(?:tool|工具)|(?:use|call|tool|用|工具) ?\0/i

/** The tools that were called, loaded or mentioned, in order of first mention so that the list only ever grows. */
export function mentionedTools(items: Item[], names: string[]): string[] {
  const known = new Set(names)
  const mentioned = new Set<string>()
  for (const { kind, message, text, loads = [] } of items) {
    for (const call of message.tool_calls ?? []) mentioned.add(nameOfCall(call))
    const said = kind === 'words' || kind === 'step' || kind === 'answer' ? text : ''
    for (const { 0: word, index } of said.matchAll(WORD)) {
      if (!known.has(word)) continue
      // "task" and "workflow" are also plain words; they count when marked as a name.
      const around = `${said.slice(Math.max(0, index - 12), index)}\0${said.slice(index + word.length, index + word.length + 6)}`
      if (/[_-]/.test(word) || MARKED_AS_NAME.test(around)) mentioned.add(word)
    }
    for (const name of loads) mentioned.add(name)
  }
  return [...mentioned]
}

export const wordsSaid = (items: Item[]): Set<string> =>
  new Set(items.flatMap(({ kind, text }) => (kind === 'words' ? (text.match(WORD) ?? []) : [])))
