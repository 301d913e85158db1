/**
 * The part of a request that does not grow: system prompt, tools and skill list. Its reductions form one fixed
 * sequence, least harmful first, so a depth in that sequence always gives the same text and the server's cache holds.
 */

import type { HostProfile } from '../../profile.ts'
import { isSystem, type Message, type Tool, textOf } from '../../protocol/chat.ts'
import { estimateText, MESSAGE_OVERHEAD, sum } from '../sizing/estimate.ts'
import { withoutStock } from './sentences.ts'
import { type SkillLevel, shortenSkillList } from './skills.ts'
import { type SizedTool, type ToolLevel, ToolVersions } from './tools.ts'

export interface Pins {
  pinTools: string[]
  pinSkills: string[]
}

export interface Source {
  /** The leading system messages. */
  system: Message[]
  tools: Tool[]
  /** The skill list, when the host sends it as a message of its own. */
  skillList: string
}

export interface Shape {
  promptShortened: boolean
  skillLevel: SkillLevel
  system: Message[]
  skillList: string
  /** Of the system messages and the skill list. */
  textTokens: number
  tools: SizedTool[]
  tokens: number
}

type PromptLevel = 'original' | 'short' | 'bare'

type Text = Omit<Shape, 'tools' | 'tokens'>

type Change = { text: Text } | { index: number; tool: SizedTool }

type Step = Change & { tokens: number }

function apply(step: Step, shape: Shape): void {
  if ('text' in step) Object.assign(shape, step.text)
  else shape.tools[step.index] = step.tool
  shape.tokens = step.tokens
}

/** A list of names alone hides what the skills are for, so a small list keeps its first sentences for longer. */
const SMALL_SKILL_LIST = 0.05

export function leadingSystem(messages: Message[]): Message[] {
  const first = messages.findIndex((message) => !isSystem(message))
  return messages.slice(0, first < 0 ? undefined : first)
}

export class Preamble {
  /** The depth at which this preamble takes its share of the window, once that is known. */
  settledDepth: number | undefined
  private readonly source: Source
  private readonly profile: HostProfile
  readonly pins: Pins
  private readonly versions: ToolVersions[]
  private readonly original: Shape
  /** The reductions found so far, each with the total that it leaves. A depth is a count of them. */
  private readonly steps: Step[] = []
  private readonly deeper: Iterator<Step>
  private readonly shapes = new Map<number, Shape>()
  private shortPrompt: string | undefined

  constructor(source: Source, profile: HostProfile, pins: Pins, window: number) {
    this.source = source
    this.profile = profile
    this.pins = pins
    this.versions = source.tools.map((tool) => new ToolVersions(tool, profile))
    const tools = this.versions.map((versions) => versions.at('original'))
    this.original = withTotal({ ...this.text('original', 'original'), tools })
    this.deeper = this.reductions(window)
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

  /** Gives stubs back their definitions, in the order named, within an allowance of tokens. */
  restore(shape: Shape, named: string[], allowance: number): Shape {
    const tools = [...shape.tools]
    let left = allowance
    for (const name of named) {
      const index = tools.findIndex((tool) => tool.name === name && isStub(tool))
      if (index < 0) continue
      const stub = tools[index] as SizedTool
      const versions = (['original', 'short', 'terse'] as const).map((level) =>
        this.toolAt(index, level),
      )
      // A tool in use always gets all its parameters back; only its prose depends on the allowance.
      const restored =
        versions.find(({ tokens }) => tokens - stub.tokens <= left / 2) ??
        (versions[2] as SizedTool)
      left -= restored.tokens - stub.tokens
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

  private *reductions(window: number): Generator<Step> {
    const shape = { ...this.original, tools: [...this.original.tools] }
    function* adopt(candidates: (Change & { saved: number })[]): Generator<Step> {
      for (const { saved, ...change } of candidates
        .filter(({ saved }) => saved > 0)
        .sort((a, b) => b.saved - a.saved)) {
        const step = { ...change, tokens: shape.tokens - saved }
        apply(step, shape)
        yield step
      }
    }
    const text = (prompt: PromptLevel, skills: SkillLevel): Generator<Step> => {
      const shorter = this.text(prompt, skills)
      return adopt([{ text: shorter, saved: shape.textTokens - shorter.textTokens }])
    }
    const reduceTools = (level: ToolLevel, core: boolean): Generator<Step> =>
      adopt(
        shape.tools.flatMap(({ name, tokens }, index) => {
          if (this.pins.pinTools.includes(name) || this.profile.coreTools.has(name) !== core)
            return []
          const tool = this.toolAt(index, level)
          return { index, tool, saved: tokens - tool.tokens }
        }),
      )

    yield* reduceTools('tidy', true)
    yield* reduceTools('tidy', false)
    yield* text('original', 'plain')
    yield* reduceTools('short', false)
    yield* text('short', 'plain')
    yield* reduceTools('short', true)
    yield* text('short', 'sentence')
    if (shape.textTokens - this.text('short', 'name').textTokens > window * SMALL_SKILL_LIST)
      yield* text('short', 'name')
    yield* reduceTools('stub', false)
    yield* reduceTools('terse', true)
    yield* reduceTools('bare', false)
    yield* text('bare', shape.skillLevel)
    yield* text('bare', 'name')
  }

  private toolAt(index: number, level: ToolLevel): SizedTool {
    return (this.versions[index] as ToolVersions).at(level)
  }

  private text(promptLevel: PromptLevel, skillLevel: SkillLevel): Text {
    const withSkills = (text: string): string =>
      shortenSkillList(text, skillLevel, this.profile, this.pins.pinSkills)
    const original = this.source.system.map(textOf).join('\n\n')
    const prompt = promptLevel === 'original' ? original : this.shortened(original, promptLevel)
    const content = withSkills(prompt)
    const skillList = withSkills(this.source.skillList)
    return {
      promptShortened: prompt !== original,
      skillLevel:
        content === prompt && skillList === this.source.skillList ? 'original' : skillLevel,
      system:
        content === original
          ? this.source.system
          : [{ role: this.source.system[0]?.role ?? 'system', content }],
      skillList,
      textTokens: sum([content, skillList], (text) =>
        text ? MESSAGE_OVERHEAD + estimateText(text) : 0,
      ),
    }
  }

  private shortened(system: string, level: PromptLevel): string {
    this.shortPrompt ??= this.briefPrompt(system)
    return (
      this.profile.shortenDeclarations?.(this.shortPrompt, level === 'bare' ? 0 : 1) ??
      this.shortPrompt
    )
  }

  private briefPrompt(system: string): string {
    const end = system.search(this.profile.stockPromptEnd)
    const rest =
      end > 0 ? withoutStock(system.slice(0, end), this.profile.stockSentences()) : undefined
    if (rest === undefined) return system
    const brief = this.profile.briefPrompt(new Set(this.versions.map(({ name }) => name)))
    return [brief, rest, system.slice(end)].filter(Boolean).join('\n')
  }
}

export const isStub = ({ level }: SizedTool): boolean => level === 'stub' || level === 'bare'

function withTotal(shape: Omit<Shape, 'tokens'>): Shape {
  return { ...shape, tokens: shape.textTokens + sum(shape.tools, (tool) => tool.tokens) }
}
