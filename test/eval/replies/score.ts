/** Judges one reply by its first tool call, or by its text when it makes none. Nothing here runs a call. */
import { relative, resolve } from 'node:path'
import { Validator } from '@cfworker/json-schema'
import type { Message, Tool } from '../../../plugin/protocol/chat.ts'
import { parseObject } from '../../../plugin/protocol/json.ts'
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

const plain = (name: string): string => name.replaceAll('_', '').toLowerCase()

/** The hosts' other words for the tools and arguments that the answers name. */
const TOOL_SYNONYMS = { subagent: 'task', subagentfork: 'task', shell: 'bash' }
const KEY_SYNONYMS = { path: 'filepath', id: 'name', oldtext: 'oldstring', newtext: 'newstring' }

const common = (name: string, synonyms: Record<string, string>): string =>
  Object.hasOwn(synonyms, plain(name)) ? String(synonyms[plain(name)]) : plain(name)

/** Puts the hosts' spellings of a call's arguments into one form. pi nests an edit's texts in a list. */
function normalise(given: Arguments, folder: string): Arguments {
  const onlyEdit = Array.isArray(given.edits) && given.edits.length === 1 ? given.edits[0] : {}
  const input = Object.fromEntries(
    Object.entries({ ...given, ...onlyEdit }).map(([key, value]) => [
      common(key, KEY_SYNONYMS),
      value,
    ]),
  )
  if (typeof input.filepath === 'string')
    input.filepath = relative(folder, resolve(folder, input.filepath))
  return input
}

/** Whether a host with these tools can give any of the answers. */
export function canAnswer(answers: Answer[], tools: Tool[]): boolean {
  const offered = tools.map((tool) => common(tool.function?.name ?? '', TOOL_SYNONYMS))
  return answers.some((answer) => 'says' in answer || offered.includes(answer.tool))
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
  const tool = common(call.name, TOOL_SYNONYMS)
  const checks = answers.flatMap((answer) =>
    'tool' in answer && answer.tool === tool ? [answer.accepts] : [],
  )
  if (!definition || !checks.length) return 'wrong tool'
  if (!given || !new Validator(definition.parameters ?? {}).validate(given).valid) return 'invalid'
  return checks.some((accepts) => accepts(normalise(given, folder))) ? 'success' : 'wrong answer'
}
