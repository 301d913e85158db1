/** Smaller versions of one tool definition. Every version keeps the name, required fields, types and enums. */

import type { Brief, HostProfile } from '../../profile.ts'
import type { Schema, Tool } from '../../protocol/chat.ts'
import { estimateJson } from '../sizing/estimate.ts'
import { firstSentence, shorten, withoutStock } from './sentences.ts'

/**
 * tidy: without keywords that say nothing. short: brief descriptions. terse: no descriptions of parameters.
 * stub: required parameters only. bare: a stub that says only what protects the user.
 */
export type ToolLevel = 'original' | 'tidy' | 'short' | 'terse' | 'stub' | 'bare'

export interface SizedTool {
  name: string
  level: ToolLevel
  tool: Tool
  tokens: number
}

const ENTRY = /^- \**([\w.-]+)\**: (.*)$/gm
const SCHEMA_MAPS = ['properties', '$defs', 'definitions', 'patternProperties']
const SUBSCHEMAS = ['items', 'prefixItems', 'anyOf', 'oneOf', 'allOf', 'additionalProperties']
const STUB_KEYWORDS = [
  'type',
  'enum',
  'const',
  'required',
  '$ref',
  'properties',
  'items',
  'anyOf',
  'oneOf',
  'allOf',
]

type Rewrite = (schema: Schema, name: string) => Schema

/** Visits schemas only, so a parameter that is itself called `description` is safe. */
function rewriteSchema(schema: unknown, rewrite: Rewrite, name = ''): unknown {
  if (Array.isArray(schema)) return schema.map((member) => rewriteSchema(member, rewrite))
  if (typeof schema !== 'object' || schema === null) return schema
  const result = rewrite({ ...schema }, name)
  for (const keyword of SUBSCHEMAS)
    if (result[keyword]) result[keyword] = rewriteSchema(result[keyword], rewrite)
  for (const keyword of SCHEMA_MAPS) {
    if (!result[keyword]) continue
    const members = Object.entries(result[keyword] as object)
    result[keyword] = Object.fromEntries(
      members.map(([key, member]) => [key, rewriteSchema(member, rewrite, key)]),
    )
  }
  return result
}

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

const requiredOnly: Rewrite = (schema) => {
  const stub: Schema = Object.fromEntries(
    Object.entries(schema).filter(([key]) => STUB_KEYWORDS.includes(key)),
  )
  // In a union, which fields are required depends on the branch.
  if (stub.properties && !stub.anyOf && !stub.oneOf && !stub.allOf) {
    const required = Array.isArray(stub.required) ? stub.required : []
    stub.properties = Object.fromEntries(
      Object.entries(stub.properties).filter(([name]) => required.includes(name)),
    )
  }
  return stub
}

function stubSchema(parameters: Schema | undefined): unknown {
  const stub = rewriteSchema(parameters, requiredOnly) as Schema | undefined
  if (!JSON.stringify(stub)?.includes('"$ref"')) return stub
  const { $defs, definitions } = rewriteSchema(
    parameters,
    describedBy(() => ''),
  ) as Schema
  return { ...stub, $defs, definitions }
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
    if (!this.built[level]) {
      const tool = this.build(level)
      this.built[level] = { name: this.name, level, tool, tokens: estimateJson(tool) }
    }
    return this.built[level]
  }

  private build(level: ToolLevel): Tool {
    if (level === 'original' || !this.tool.function) return this.tool
    const { description: _description, parameters, strict, ...rest } = this.tool.function
    const stubbed = level === 'stub' || level === 'bare'
    const definition = {
      ...rest,
      description: this.description(level),
      parameters: (stubbed
        ? stubSchema(parameters)
        : rewriteSchema(parameters, this.rewriteFor(level))) as Schema,
    }
    return { ...this.tool, function: strict && !stubbed ? { ...definition, strict } : definition }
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

  private rewriteFor(level: ToolLevel): Rewrite {
    if (level === 'tidy') return tidy
    const { brief } = this.recognised()
    if (brief)
      return describedBy((text, name) =>
        level === 'short' ? (brief.parameters?.[name] ?? shorten(text, 1)) : '',
      )
    return describedBy((text) => shorten(text, level === 'short' ? 1 : 0))
  }

  private description(level: ToolLevel): string {
    if (level === 'tidy') {
      const listedTwice = this.profile.briefs[this.name]?.entries === 'drop' && this.isRecognised
      return listedTwice ? this.original.replace(ENTRY, '').trim() : this.original
    }
    const { brief, rest = '' } = this.recognised()
    if (!brief)
      return shorten(this.original, { original: 0, short: 2, terse: 1, stub: 1, bare: 0 }[level])

    const entries = brief.entries === 'keep' ? [...this.original.matchAll(ENTRY)] : []
    const names = entries.map(([, name]) => name).join(', ')
    if (level === 'short') {
      const list = entries.map(([, name, text = '']) => `- ${name}: ${firstSentence(text)}`)
      return [brief.text, ...list, rest].filter(Boolean).join('\n')
    }
    const own = {
      original: '',
      terse: brief.text,
      stub: brief.stub ?? firstSentence(brief.text),
      bare: brief.stub,
    }[level]
    return [own, names && `Types: ${names}.`, shorten(rest, 0)].filter(Boolean).join(' ')
  }
}
