/**
 * The part of a request that does not grow: system prompt, tools and skill list. Its reductions form one fixed
 * sequence, least harmful first, so a depth in that sequence always gives the same text and the server's cache holds.
 */

import { type HostProfile, roleOf } from '../../profile.ts'
import { isSystem, type Message } from '../../protocol/chat.ts'
import { isSmall } from '../guide/layout.ts'
import { sum } from '../sizing/estimate.ts'
import { LOADER_TOKENS } from './deferred.ts'
import { isPinned, type Pins } from './pins.ts'
import { type Listing, type Skill, type SkillLevel, skillEntries } from './skills.ts'
import { type PromptLevel, type Source, type Text, TextVersions } from './texts.ts'
import { isDeferred, type SizedTool, type ToolLevel, ToolVersions } from './tools.ts'

export interface Shape extends Text {
  tools: SizedTool[]
  tokens: number
}

type Change = { text: Text } | { index: number; tool: SizedTool }

type Step = Change & { tokens: number }

function apply(step: Step, shape: Shape): void {
  if ('text' in step) Object.assign(shape, step.text)
  else shape.tools[step.index] = step.tool
  shape.tokens = step.tokens
}

/** When there is no room for every skill, the list takes this much of the window. */
const FEW_SKILLS_SHARE = 0.06

/** core: never deferred. guiding: asks the user, plans, keeps a to-do list. rare: all others. */
type Rank = 'core' | 'guiding' | 'rare'

export function leadingSystem(messages: Message[]): Message[] {
  const first = messages.findIndex((message) => !isSystem(message))
  return messages.slice(0, first < 0 ? undefined : first)
}

export class Preamble {
  /** The depth at which this preamble takes its share of the window, once that is known. */
  settledDepth: number | undefined
  private readonly profile: HostProfile
  readonly pins: Pins
  private readonly versions: ToolVersions[]
  private readonly original: Shape
  /** The reductions found so far, each with the total that it leaves. A depth is a count of them. */
  private readonly steps: Step[] = []
  private readonly deeper: Iterator<Step>
  private readonly shapes = new Map<number, Shape>()
  private readonly window: number
  /** For a tiny model in a small window. */
  readonly isLeanest: boolean
  private readonly texts: TextVersions
  /** Past this, some tools or skills no longer say what they are for. It is known once it is reached. */
  private lastGentleDepth = Number.POSITIVE_INFINITY
  private coreOnlyDepth = 0

  constructor(
    source: Source,
    profile: HostProfile,
    pins: Pins,
    window: number,
    keepsAside: boolean,
    forTiny: boolean,
  ) {
    this.isLeanest = forTiny && isSmall(window)
    this.profile = profile
    this.pins = pins
    this.window = window
    this.versions = source.tools.map((tool) => new ToolVersions(tool, profile))
    this.texts = new TextVersions(source, profile, isSmall(window) && !keepsAside)
    const tools = this.versions.map((versions) => versions.at('original'))
    this.original = withTotal({ ...this.texts.at('original', this.listing('original')), tools })
    this.deeper = this.reductions()
  }

  /** The shape at a depth, or the deepest that there is. */
  at(wanted: number): Shape {
    const depth = this.reach(wanted)
    const known = this.shapes.get(depth)
    if (known) return known
    const shape = { ...this.original, tools: [...this.original.tools] }
    for (const step of this.steps.slice(0, depth)) apply(step, shape)
    this.shapes.set(depth, shape)
    return shape
  }

  /** The first depth from `start` that takes at most `tokens`, or else the deepest. */
  depthFor(tokens: number, start = 0): number {
    let depth = this.reach(start)
    while (
      (this.steps[depth - 1] ?? this.original).tokens > tokens &&
      this.reach(depth + 1) > depth
    )
      depth++
    return depth
  }

  /** The same, but no deeper than where every tool and skill still says what it is for. */
  gentleDepthFor(tokens: number, start = 0): number {
    const depth = this.depthFor(tokens, start)
    return Math.max(start, Math.min(depth, this.lastGentleDepth))
  }

  /** The depth at which only the core tools are offered, with their parameters still described. Zero if there are none. */
  get leanDepth(): number {
    if (!this.versions.some(({ name }) => this.rankOf(name) === 'core')) return 0
    this.depthFor(0)
    return this.coreOnlyDepth
  }

  /** Gives deferred tools their definitions, in the order named, within an allowance of tokens. */
  restore(shape: Shape, named: string[], allowance: number): Shape {
    const tools = [...shape.tools]
    let left = allowance
    for (const name of named) {
      const index = tools.findIndex((tool) => tool.name === name && isDeferred(tool))
      if (index < 0) continue
      const mention = tools[index] as SizedTool
      const versions = (['original', 'short', 'terse'] as const).map((level) =>
        this.toolAt(index, level),
      )
      // A tool in use always gets all its parameters back; only its prose depends on the allowance.
      const restored =
        versions.find(({ tokens }) => tokens - mention.tokens <= left / 2) ??
        (versions[2] as SizedTool)
      left -= restored.tokens - mention.tokens
      tools[index] = restored
    }
    return withTotal({ ...shape, tools })
  }

  private reach(depth: number): number {
    while (this.steps.length < depth) {
      const next = this.deeper.next()
      if (next.done) break
      this.steps.push(next.value)
    }
    return Math.min(depth, this.steps.length)
  }

  private *reductions(): Generator<Step> {
    const shape = { ...this.original, tools: [...this.original.tools] }
    function* adopt(candidates: (Change & { saved: number })[]): Generator<Step> {
      for (const { saved, ...change } of candidates
        .filter(({ saved }) => saved > 0)
        .sort((a, b) => b.saved - a.saved)) {
        const defersFirst =
          'tool' in change && isDeferred(change.tool) && !shape.tools.some(isDeferred)
        const step = { ...change, tokens: shape.tokens - saved + (defersFirst ? LOADER_TOKENS : 0) }
        apply(step, shape)
        yield step
      }
    }
    const text = (prompt: PromptLevel, skills: SkillLevel): Generator<Step> => {
      const shorter = this.texts.at(prompt, this.listing(skills))
      return adopt([{ text: shorter, saved: shape.textTokens - shorter.textTokens }])
    }
    const reduceTools = (level: ToolLevel, ...ranks: Rank[]): Generator<Step> =>
      adopt(
        shape.tools.flatMap(({ name, tokens }, index) => {
          if (isPinned(name, this.pins.pinTools) || !ranks.includes(this.rankOf(name))) return []
          const tool = this.toolAt(index, level)
          return { index, tool, saved: tokens - tool.tokens }
        }),
      )

    yield* reduceTools('tidy', 'core', 'guiding', 'rare')
    yield* text('original', 'plain')
    yield* reduceTools('short', 'guiding', 'rare')
    yield* text('short', 'plain')
    yield* reduceTools('short', 'core')
    yield* text('short', 'sentence')
    yield* reduceTools('listed', 'rare')
    if (isSmall(this.window)) yield* reduceTools('listed', 'guiding')
    this.coreOnlyDepth = this.steps.length
    yield* text('bare', 'phrase')
    yield* reduceTools('terse', 'core', 'guiding')
    yield* reduceTools('listed', 'guiding')
    if (this.isLeanest) {
      yield* reduceTools('essential', 'core')
      yield* reduceTools('grouped', 'guiding', 'rare')
    }
    this.lastGentleDepth = this.steps.length
    yield* reduceTools('named', 'rare')
    yield* text('bare', 'few')
    yield* reduceTools('grouped', 'rare')
  }

  private rankOf(name: string): Rank {
    if (this.texts.dropsAside && name === this.profile.aside?.tool) return 'rare'
    if (this.profile.coreTools.has(name)) return 'core'
    const role = roleOf(this.profile, name)
    return role === 'question' || role === 'plan' || role === 'todo' ? 'guiding' : 'rare'
  }

  /** Whether the deepest list lacks some of these skills. */
  mayLeaveOut(skills: Skill[]): boolean {
    return skillEntries(skills, this.listing('few')).size < skills.length
  }

  /** How the skills are listed at a level. */
  listing(level: SkillLevel): Listing {
    const room = this.window * FEW_SKILLS_SHARE
    return { level, forms: this.profile, pinned: this.pins.pinSkills, room }
  }

  private toolAt(index: number, level: ToolLevel): SizedTool {
    return (this.versions[index] as ToolVersions).at(level)
  }
}

function withTotal(shape: Omit<Shape, 'tokens'>): Shape {
  const loader = shape.tools.some(isDeferred) ? LOADER_TOKENS : 0
  return { ...shape, tokens: shape.textTokens + loader + sum(shape.tools, (tool) => tool.tokens) }
}
