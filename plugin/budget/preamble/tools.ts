/** Smaller versions of one tool definition. */

import type { Brief, HostProfile } from '../../profile.ts'
import type { Schema, Tool } from '../../protocol/chat.ts'
import { type Rewrite, rewriteSchema } from '../../protocol/schema.ts'
import { estimateJson, estimateText } from '../sizing/estimate.ts'
import { firstPhrase, firstSentence, shorten, withoutStock } from './sentences.ts'

/**
 * tidy: without keywords that say nothing. short: brief descriptions. terse: no descriptions of parameters.
 * essential: only the required parameters, since a tiny model fills any other with nonsense.
 */
type WholeLevel = 'original' | 'tidy' | 'short' | 'terse' | 'essential'

/** How a deferred tool is mentioned. listed: with its purpose. named: by name. grouped: by the start of its name. */
type DeferredLevel = 'listed' | 'named' | 'grouped'

export type ToolLevel = WholeLevel | DeferredLevel

export interface SizedTool {
  name: string
  level: ToolLevel
  tokens: number
  /** Missing if the tool is deferred. */
  tool?: Tool
  /** For a deferred tool: what it is for. */
  purpose?: string
}

export const isDeferred = ({ tool }: SizedTool): boolean => !tool

const ENTRY = /^- \**([\w.-]+)\**: (.*)$/gm

const tidy: Rewrite = (schema) => {
  delete schema.$schema
  for (const bound of ['minimum', 'maximum']) {
    if (Math.abs(Number(schema[bound])) === Number.MAX_SAFE_INTEGER) delete schema[bound]
  }
  return schema
}

function describedBy(describe: (description: string, name: string) => string): Rewrite {
  return (schema, name) => {
    const { description, title: _title, examples: _examples, ...rest } = tidy(schema, name)
    const text = typeof description === 'string' ? describe(description, name) : ''
    return text ? { ...rest, description: text } : rest
  }
}

/** A command's caption goes too, since the guide supplies it. */
function withRequiredOnly({ properties = {}, required = [], ...rest }: Schema): Schema {
  const keys = required.filter((key) => key !== 'description')
  const kept = Object.entries(properties).filter(([key]) => keys.includes(key))
  return { ...rest, properties: Object.fromEntries(kept), required: keys }
}

export class ToolVersions {
  readonly name: string
  private readonly tool: Tool
  private readonly profile: HostProfile
  private readonly built: Partial<Record<ToolLevel, SizedTool>> = {}
  private recognition: { brief?: Brief; rest?: string } | undefined

  constructor(tool: Tool, profile: HostProfile) {
    this.tool = tool
    this.profile = profile
    this.name = tool.function?.name ?? tool.type
  }

  get isRecognised(): boolean {
    return this.recognised().brief !== undefined
  }

  at(level: ToolLevel): SizedTool {
    this.built[level] ??= { name: this.name, level, ...this.build(level) }
    return this.built[level]
  }

  private build(level: ToolLevel): Omit<SizedTool, 'name' | 'level'> {
    const sized = (tool: Tool): { tool: Tool; tokens: number } => ({
      tool,
      tokens: estimateJson(tool),
    })
    if (level === 'original' || !this.tool.function) return sized(this.tool)
    if (level === 'listed' || level === 'named' || level === 'grouped') {
      const { brief } = this.recognised()
      const purpose = brief ? firstSentence(brief.text) : firstPhrase(this.original)
      const mention = {
        listed: `\\n- ${this.name}: ${purpose}`,
        named: `${this.name}, `,
        grouped: '',
      }
      return { purpose, tokens: estimateText(mention[level]) }
    }
    const all = rewriteSchema(this.tool.function.parameters, this.rewriteFor(level)) as Schema
    const description = this.description(level)
    const parameters = level === 'essential' && this.isRecognised ? withRequiredOnly(all) : all
    return sized({ ...this.tool, function: { ...this.tool.function, description, parameters } })
  }

  private get original(): string {
    return String(this.tool.function?.description ?? '')
  }

  private recognised(): { brief?: Brief; rest?: string } {
    if (this.recognition) return this.recognition
    const brief = Object.hasOwn(this.profile.briefs, this.name)
      ? this.profile.briefs[this.name]
      : undefined
    const prose = brief?.entries ? this.original.replace(ENTRY, '') : this.original
    const rest = brief && withoutStock(prose, this.profile.stockSentences())
    this.recognition = rest === undefined ? {} : { brief, rest }
    return this.recognition
  }

  private rewriteFor(level: WholeLevel): Rewrite {
    if (level === 'tidy') return tidy
    const { brief } = this.recognised()
    if (brief)
      return describedBy((text, name) =>
        level === 'short' ? (brief.parameters?.[name] ?? shorten(text, 1)) : '',
      )
    return describedBy((text) => shorten(text, level === 'short' ? 1 : 0))
  }

  private description(level: WholeLevel): string {
    if (level === 'tidy') {
      const listedTwice = this.profile.briefs[this.name]?.entries === 'drop' && this.isRecognised
      return listedTwice ? this.original.replace(ENTRY, '').trim() : this.original
    }
    const { brief, rest = '' } = this.recognised()
    if (!brief) return shorten(this.original, level === 'short' ? 2 : 1)

    const entries = brief.entries === 'keep' ? [...this.original.matchAll(ENTRY)] : []
    const names = entries.map(([, name]) => name).join(', ')
    if (level === 'short') {
      const list = entries.map(([, name, text = '']) => `- ${name}: ${firstSentence(text)}`)
      return [brief.text, ...list, rest].filter(Boolean).join('\n')
    }
    return [brief.text, names && `Types: ${names}.`, shorten(rest, 0)].filter(Boolean).join(' ')
  }
}
