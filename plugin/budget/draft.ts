/** One request on its way to fitting: the preamble at some depth, and the history as reduced so far. */

import type { HostProfile, Purpose } from '../profile.ts'
import { type ChatRequest, nameOfCall, textOf } from '../protocol/chat.ts'
import { currentWords, type Item, latestSkillList, newestItems } from './history/items.ts'
import { estimateItems, renderItems } from './history/render.ts'
import { isStub, type Preamble, type Shape } from './preamble/preamble.ts'
import { sum } from './sizing/estimate.ts'

/** Restored tool definitions may take this much of the window on top of the preamble's share. */
const RESTORED_SHARE = 0.2

export interface DraftInput {
  request: ChatRequest
  profile: HostProfile
  purpose: Purpose
  window: number
  preamble: Preamble
  depth: number
  items: Item[]
}

export class Draft {
  readonly request: ChatRequest
  readonly profile: HostProfile
  readonly purpose: Purpose
  readonly preamble: Preamble
  readonly items: Item[]
  /** The newest step or answer, and what followed it. A summary has no use for them above the rest. */
  readonly newest: ReadonlySet<Item>
  /** The user's words that are never cut. */
  readonly protectedWords: Set<Item>
  depth: number
  restoreAllowance: number
  withoutTools = false
  private named: string[] | undefined

  constructor({ request, profile, purpose, window, preamble, depth, items }: DraftInput) {
    this.request = request
    this.profile = profile
    this.purpose = purpose
    this.preamble = preamble
    this.depth = depth
    this.items = items
    this.restoreAllowance = window * RESTORED_SHARE
    this.newest = new Set(purpose === 'chat' ? newestItems(items) : [])
    const words = currentWords(items)
    this.protectedWords = new Set({ chat: words, compaction: words.slice(-1), title: [] }[purpose])
  }

  shapeAt(depth: number): Shape {
    const shape = this.preamble.at(depth)
    if (this.withoutTools) return { ...shape, tools: [], tokens: shape.textTokens }
    if (!shape.tools.some(isStub) || this.restoreAllowance < 0) return shape
    this.named ??= namedTools(
      this.items,
      shape.tools.map(({ name }) => name),
    )
    return this.preamble.restore(shape, this.named, this.restoreAllowance)
  }

  get shape(): Shape {
    return this.shapeAt(this.depth)
  }

  /** The latest skill list is counted with the preamble. */
  get historyTokens(): number {
    return estimateItems(this.items) - (latestSkillList(this.items)?.size ?? 0)
  }

  get originalHistoryTokens(): number {
    return sum(this.items, ({ tokens }) => tokens) - (latestSkillList(this.items)?.tokens ?? 0)
  }

  get tokens(): number {
    return this.shape.tokens + this.historyTokens
  }

  /** Instructions, context and the user's current words. */
  get alwaysKeptTokens(): number {
    const kept = this.items.filter(
      (item) =>
        item.kind === 'instructions' || item.kind === 'context' || this.protectedWords.has(item),
    )
    return sum(kept, ({ size }) => size)
  }

  get isUnchanged(): boolean {
    return (
      this.depth === 0 && !this.withoutTools && this.items.every(({ form }) => form === 'whole')
    )
  }

  render(): ChatRequest {
    if (this.isUnchanged) return this.request
    const { system, skillList, tools } = this.shape
    const [first] = system
    const leading =
      first && system.length > 1
        ? [{ role: first.role, content: system.map(textOf).join('\n\n') }]
        : system
    const fitted = {
      ...this.request,
      messages: [...leading, ...renderItems(this.items, skillList)],
    }
    if (this.withoutTools) return { ...fitted, tools: undefined, tool_choice: undefined }
    return this.request.tools ? { ...fitted, tools: tools.map(({ tool }) => tool) } : fitted
  }
}

/** The tools that were called or mentioned, in order of first mention so that the list only ever grows. */
function namedTools(items: Item[], names: string[]): string[] {
  const known = new Set(names)
  const named = new Set<string>()
  for (const { kind, message, text } of items) {
    for (const call of message.tool_calls ?? []) named.add(nameOfCall(call))
    if (kind !== 'words' && kind !== 'step' && kind !== 'answer') continue
    for (const { 0: word, index } of text.matchAll(/[\w-]+/g)) {
      if (!known.has(word)) continue
      // "task" and "workflow" are also plain words; they count when marked as a name.
      const around = text
        .slice(Math.max(0, index - 12), index + word.length + 6)
        .replace(word, '\0')
      if (
        /[_-]/.test(word) ||
        /[`"']\0[`"']|\0 ?(?:tool|工具)|(?:use|call|tool|用|工具) ?\0/i.test(around)
      )
        named.add(word)
    }
  }
  return [...named]
}
