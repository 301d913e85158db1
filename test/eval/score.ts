/** Judges one reply by its first tool call, or by its text when it makes none. Nothing here runs a call. */
import { relative, resolve } from 'node:path'
import type { Message, Schema, Tool } from '../../plugin/protocol/chat.ts'
import { parseObject } from '../../plugin/protocol/json.ts'
import type { Answer, Arguments } from './answers.ts'

/** In order of how far the reply got. */
export const VERDICTS = [
  'server error',
  'no call',
  'wrong tool',
  'invalid',
  'wrong answer',
  'success',
] as const
export type Verdict = (typeof VERDICTS)[number]

export interface Setting {
  /** The tools as the stock host defines them, since it checks calls against these and not the shortened ones. */
  tools: Tool[]
  /** The project's folder. */
  folder: string
}

const TYPES: Record<string, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  number: (value) => typeof value === 'number',
  integer: Number.isInteger,
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
}

/** Covers the keywords that the hosts' built-in tools use. */
function conforms(value: unknown, schema: Schema): boolean {
  if (TYPES[String(schema.type)]?.(value) === false) return false
  if (Array.isArray(schema.enum) && !schema.enum.includes(value)) return false
  if (typeof value === 'number') {
    const { minimum, maximum, exclusiveMinimum } = schema
    return !(
      value < Number(minimum) ||
      value > Number(maximum) ||
      value <= Number(exclusiveMinimum)
    )
  }
  if (Array.isArray(value))
    return value.every((item) => conforms(item, (schema.items ?? {}) as Schema))
  if (typeof value !== 'object' || value === null) return true
  const { required = [], properties = {}, additionalProperties } = schema
  return (
    required.every((name) => Object.hasOwn(value, name)) &&
    Object.entries(value).every(([name, member]) =>
      Object.hasOwn(properties, name)
        ? conforms(member, properties[name] as Schema)
        : additionalProperties !== false,
    )
  )
}

const plain = (name: string): string => name.replaceAll('_', '').toLowerCase()

/** Puts DSH's and OpenCode's spellings of one action into one form. */
function normalise(
  name: string,
  given: Arguments,
  folder: string,
): { tool: string; input: Arguments } {
  let tool = /^subagent(_fork)?$/.test(name) ? 'task' : plain(name)
  let input = Object.fromEntries(Object.entries(given).map(([key, value]) => [plain(key), value]))
  if (
    name === 'str_replace_editor' &&
    (input.command === 'view' || input.command === 'str_replace')
  ) {
    tool = input.command === 'view' ? 'read' : 'edit'
    const offset = Array.isArray(input.viewrange) ? input.viewrange[0] : undefined
    input = { filepath: input.path, oldstring: input.oldstr, newstring: input.newstr, offset }
  }
  if (typeof input.filepath === 'string')
    input.filepath = relative(folder, resolve(folder, input.filepath))
  return { tool, input }
}

export function score(
  reply: Message | undefined,
  answers: Answer[],
  { tools, folder }: Setting,
): Verdict {
  if (!reply) return 'server error'
  const call = reply.tool_calls?.[0]?.function
  if (!call) {
    const patterns = answers.flatMap((answer) => ('says' in answer ? [answer.says] : []))
    if (patterns.some((pattern) => pattern.test(String(reply.content ?? '')))) return 'success'
    return patterns.length === answers.length ? 'wrong answer' : 'no call'
  }

  const definition = tools.find((tool) => tool.function?.name === call.name)?.function
  const given = parseObject<Arguments>(call.arguments)
  const { tool, input } = normalise(call.name, given ?? {}, folder)
  const checks = answers.flatMap((answer) =>
    'tool' in answer && answer.tool === tool ? [answer.accepts] : [],
  )
  if (!definition || !checks.length) return 'wrong tool'
  if (!given || !conforms(given, definition.parameters ?? {})) return 'invalid'
  return checks.some((accepts) => accepts(input)) ? 'success' : 'wrong answer'
}
