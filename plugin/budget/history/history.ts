/** A conversation's items, sorted into the groups that the reductions work on. */
import type { HostForms, Purpose } from '../../profile.ts'
import {
  type Item,
  isOutput,
  isReadable,
  isResult,
  isShown,
  type Kind,
  latestSkillList,
  type Step,
  sizeOf,
  stepsOf,
  type Worth,
} from './items.ts'
import { type Focus, focusOn } from './relevance.ts'
import { estimateItems } from './render.ts'
import { standingItems } from './worth.ts'

/** What the user has said and attached since the model last ended a turn. */
function currentTurn(items: Item[]): Item[] {
  const isUsers = ({ kind }: Item): boolean => kind === 'words' || kind === 'image'
  const last = items.findLastIndex(isUsers)
  const lastAnswer = items.findLastIndex(({ kind }, index) => kind === 'answer' && index < last)
  return items.slice(lastAnswer + 1).filter(isUsers)
}

export class History {
  readonly items: Item[]
  readonly forms: HostForms
  readonly window: number
  /** What the model has not acted on yet: its last message and all that follows. A summary has no use for that. */
  readonly newest: ReadonlySet<Item>
  /** The user's words in this turn, or the instruction to summarise. They are the last to be cut. */
  readonly current: ReadonlySet<Item>
  readonly standing: ReadonlySet<Item>
  private knownFocus: Focus | undefined

  constructor(items: Item[], forms: HostForms, window: number, purpose: Purpose) {
    this.items = items
    this.forms = forms
    this.window = window
    const lastSaid = items.findLastIndex(({ message }) => message.role === 'assistant')
    this.newest = new Set(purpose === 'chat' ? items.slice(Math.max(0, lastSaid)) : [])
    const turn = currentTurn(items)
    this.current = new Set({ chat: turn, compaction: turn.slice(-1), title: [] }[purpose])
    this.standing = standingItems(items, forms)
  }

  worthOf(item: Item): Worth {
    return item.worth !== 'user' && this.standing.has(item) ? 'standing' : item.worth
  }

  textsOf(wanted: Kind): string[] {
    return this.items.flatMap(({ kind, text }) => (kind === wanted ? text : []))
  }

  /** The latest skill list is counted with the preamble. */
  get tokens(): number {
    return estimateItems(this.items) - (latestSkillList(this.items)?.size ?? 0)
  }

  get originalTokens(): number {
    const all = this.items.reduce((total, { tokens }) => total + tokens, 0)
    return all - (latestSkillList(this.items)?.tokens ?? 0)
  }

  /** Instructions, context and the user's current words. */
  get fixedTokens(): number {
    const fixed = this.items.filter(({ kind }) => kind === 'instructions' || kind === 'context')
    return sizeOf(fixed) + sizeOf(this.current)
  }

  /** The names that the user has used. */
  get focus(): Focus {
    this.knownFocus ??= new Map(
      this.items
        .filter(({ worth }) => worth === 'user')
        .flatMap((item) => [...focusOn(item.text, this.current.has(item) ? 3 : 1)]),
    )
    return this.knownFocus
  }

  get oldSteps(): Step[] {
    return stepsOf(this.items).filter(({ call }) => isShown(call) && !this.newest.has(call))
  }

  get newestStep(): Step | undefined {
    const [call, ...rest] = this.newest
    return call?.kind === 'step' ? { call, results: rest.filter(isResult) } : undefined
  }

  get newestOutput(): Item[] {
    return [...this.newest].filter(
      (item) => (isOutput(item) || item.kind === 'report') && isShown(item),
    )
  }

  /** Latest first. */
  get skills(): Item[] {
    return this.items.filter((item) => item.kind === 'skill' && isReadable(item)).reverse()
  }

  /** The lines that stand for steps whose output can be fetched again. */
  get routineRecords(): Item[] {
    return this.remembered(['routine'])
  }

  get modelMemory(): Item[] {
    return this.remembered(['remark', 'finding', 'standing'])
  }

  /** All but the current words. */
  get userMemory(): Item[] {
    return this.remembered(['user'])
  }

  /** What can be cut or left out by itself. A step that is shown cannot: its calls and results must pair. */
  private remembered(worths: Worth[]): Item[] {
    return this.items.filter((item) => {
      if (item.form === 'gone' || this.current.has(item) || !worths.includes(this.worthOf(item)))
        return false
      if (item.form === 'record' || item.kind === 'report') return !this.newest.has(item)
      return item.kind === 'answer' || (item.worth === 'user' && !isResult(item))
    })
  }
}
