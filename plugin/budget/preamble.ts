/**
 * The part of a request that does not grow: system prompt, tools and skill list. Its reductions form one fixed
 * sequence, least harmful first, so a depth in that sequence always gives the same text and the server's cache holds.
 */
import { isSystem, type Message, type Tool, textOf } from '../chat.ts'
import type { Dialect } from './dialect.ts'
import { estimateJson, estimateText, MESSAGE_OVERHEAD, sum } from './estimate.ts'
import { withoutStock } from './sentences.ts'
import { type SkillLevel, shortenSkillList } from './skills.ts'
import { type ToolLevel, ToolVersions } from './tools.ts'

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

export interface SizedTool {
  name: string
  level: ToolLevel
  tool: Tool
  tokens: number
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
  private readonly dialect: Dialect
  readonly pins: Pins
  private readonly versions: ToolVersions[]
  private readonly shapes: Shape[]
  private readonly deeper: Iterator<Shape>

  constructor(source: Source, dialect: Dialect, pins: Pins, window: number) {
    this.source = source
    this.dialect = dialect
    this.pins = pins
    this.versions = source.tools.map((tool) => new ToolVersions(tool, dialect))
    const tools = this.versions.map((_, index) => this.toolAt(index, 'original'))
    const original = withTotal({ ...this.text(false, 'original'), tools })
    this.shapes = [original]
    this.deeper = this.reductions(original, window)
  }

  /** The shape at a depth, or the deepest that there is. */
  at(depth: number): Shape {
    while (this.shapes.length <= depth) {
      const next = this.deeper.next()
      if (next.done) break
      this.shapes.push(next.value)
    }
    return this.shapes[Math.min(depth, this.shapes.length - 1)] as Shape
  }

  /** The first depth from `start` that takes at most `tokens`, or else the deepest. */
  depthFor(tokens: number, start = 0): number {
    let depth = start
    while (this.at(depth).tokens > tokens && this.at(depth + 1) !== this.at(depth)) depth++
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
      const versions = (['original', 'short', 'terse'] as const).map((level) => this.toolAt(index, level))
      // A tool in use always gets all its parameters back; only its prose depends on the allowance.
      const restored = versions.find(({ tokens }) => tokens - stub.tokens <= left / 2) ?? (versions[2] as SizedTool)
      left -= restored.tokens - stub.tokens
      tools[index] = restored
    }
    return withTotal({ ...shape, tools })
  }

  private *reductions(original: Shape, window: number): Generator<Shape> {
    let shape = original
    const adopt = function* (next: Omit<Shape, 'tokens'>): Generator<Shape> {
      const sized = withTotal(next)
      if (sized.tokens >= shape.tokens) return
      shape = sized
      yield shape
    }
    const text = (prompt: boolean, skills: SkillLevel): Generator<Shape> =>
      adopt({ ...shape, ...this.text(prompt, skills) })
    const reduceTools = (level: ToolLevel, core: boolean): Generator<Shape> => {
      const smaller = shape.tools.flatMap(({ name, tokens }, index) => {
        if (this.pins.pinTools.includes(name) || this.dialect.coreTools.has(name) !== core) return []
        const tool = this.toolAt(index, level)
        return [{ index, tool, saved: tokens - tool.tokens }]
      })
      return (function* () {
        for (const { index, tool } of smaller.sort((a, b) => b.saved - a.saved)) {
          yield* adopt({ ...shape, tools: shape.tools.with(index, tool) })
        }
      })()
    }

    yield* reduceTools('tidy', true)
    yield* reduceTools('tidy', false)
    yield* text(false, 'plain')
    yield* reduceTools('short', false)
    yield* text(true, 'plain')
    yield* reduceTools('short', true)
    yield* text(true, 'sentence')
    if (shape.textTokens - this.text(true, 'name').textTokens > window * SMALL_SKILL_LIST) yield* text(true, 'name')
    yield* reduceTools('stub', false)
    yield* reduceTools('terse', true)
    yield* reduceTools('bare', false)
    yield* text(true, 'name')
  }

  private toolAt(index: number, level: ToolLevel): SizedTool {
    const versions = this.versions[index] as ToolVersions
    const tool = versions.at(level)
    return { name: versions.name, level, tool, tokens: estimateJson(tool) }
  }

  private text(shortenPrompt: boolean, skillLevel: SkillLevel): Omit<Shape, 'tools' | 'tokens'> {
    const withSkills = (text: string): string => shortenSkillList(text, skillLevel, this.dialect, this.pins.pinSkills)
    const original = this.source.system.map(textOf).join('\n\n')
    const prompt = shortenPrompt ? this.briefPrompt(original) : original
    const content = withSkills(prompt)
    const skillList = withSkills(this.source.skillList)
    return {
      promptShortened: prompt !== original,
      skillLevel,
      system: content === original ? this.source.system : [{ role: this.source.system[0]?.role ?? 'system', content }],
      skillList,
      textTokens: sum([content, skillList], (text) => (text ? MESSAGE_OVERHEAD + estimateText(text) : 0)),
    }
  }

  private briefPrompt(system: string): string {
    const end = this.dialect.stockPromptEnd ? system.search(this.dialect.stockPromptEnd) : system.length
    const rest = end > 0 ? withoutStock(system.slice(0, end), this.dialect.stockSentences()) : undefined
    if (rest === undefined) return system
    const brief = this.dialect.briefPrompt(new Set(this.versions.map(({ name }) => name)))
    return [brief, rest, system.slice(end)].filter(Boolean).join('\n')
  }
}

export const isStub = ({ level }: SizedTool): boolean => level === 'stub' || level === 'bare'

function withTotal(shape: Omit<Shape, 'tokens'>): Shape {
  return { ...shape, tokens: shape.textTokens + sum(shape.tools, (tool) => tool.tokens) }
}
