/** Reads a saved request body, or says what is wrong with it. */
import { createReadStream, statSync } from 'node:fs'
import * as v from 'valibot'
import { describeError, GuardError } from '../../../plugin/errors.ts'
import { library } from '../../../plugin/libraries.ts'
import type { ChatRequest } from '../../../plugin/protocol/chat.ts'
import { decodeText } from '../../../plugin/text.ts'

export const MAX_REQUEST_BYTES = 64 * 2 ** 20
/** Far more than a host sends. */
const MAX_TOOLS = 2000

const WHAT_IT_TAKES = 'Give the JSON body of one request to /v1/chat/completions.'

const text = v.nullish(v.string())
const call = v.object({ function: v.nullish(v.object({ name: v.string(), arguments: text })) })
const content = v.lazy((input) => (Array.isArray(input) ? v.array(v.object({ text })) : text))

/** Only what the budget reads. */
const REQUEST = v.object({
  model: text,
  max_tokens: v.nullish(v.number()),
  max_completion_tokens: v.nullish(v.number()),
  messages: v.pipe(
    v.array(
      v.object({
        role: v.string(),
        content: v.optional(content),
        tool_calls: v.nullish(v.array(call)),
      }),
    ),
    v.nonEmpty(),
  ),
  tools: v.nullish(
    v.array(v.object({ function: v.nullish(v.object({ name: v.string(), description: text })) })),
  ),
})

async function readBytes(file: string, name: string): Promise<Buffer> {
  const tooLarge = new GuardError(`${name} is larger than 64 MB.`, WHAT_IT_TAKES)
  const chunks: Buffer[] = []
  let size = 0
  try {
    if (file !== '-' && statSync(file).size > MAX_REQUEST_BYTES) throw tooLarge
    for await (const chunk of file === '-'
      ? process.stdin
      : createReadStream(file, { highWaterMark: 2 ** 20 })) {
      size += chunk.length
      if (size > MAX_REQUEST_BYTES) throw tooLarge
      chunks.push(chunk)
    }
  } catch (error) {
    if (error === tooLarge) throw error
    throw new GuardError(
      `Cannot read ${name}: ${describeError(error)}.`,
      'Name a file, or - for standard input.',
    )
  }
  return Buffer.concat(chunks)
}

/** JSON.parse quotes the text in its errors and seldom names the place, so a slower parser finds the fault. */
function syntaxError(json: string, name: string): GuardError {
  const { visit, printParseErrorCode } = library('jsonc-parser')
  let fault: string | undefined
  const onError = (
    code: number,
    _offset: number,
    _length: number,
    line: number,
    column: number,
  ): void => {
    fault ??= ` at line ${line + 1}, column ${column + 1} (${printParseErrorCode(code)})`
  }
  visit(json, { onError }, { disallowComments: true })
  return new GuardError(`${name} is not valid JSON${fault ?? ''}.`, WHAT_IT_TAKES)
}

export async function readRequest(file: string): Promise<ChatRequest> {
  const name = file === '-' ? 'Standard input' : file
  const json = decodeText(await readBytes(file, name), name)
  if (!json.trim()) throw new GuardError(`${name} is empty.`, WHAT_IT_TAKES)
  let request: unknown
  try {
    request = JSON.parse(json)
  } catch {
    throw syntaxError(json, name)
  }
  const [issue] = v.safeParse(REQUEST, request, { abortEarly: true }).issues ?? []
  if (!issue) {
    if (((request as ChatRequest).tools?.length ?? 0) <= MAX_TOOLS) return request as ChatRequest
    throw new GuardError(
      `${name} has more than ${MAX_TOOLS} tools.`,
      'Turn off some MCP servers and save it again.',
    )
  }
  if (issue.type === 'number' && typeof issue.input === 'string') {
    throw new GuardError(
      `${name}: ${v.getDotPath(issue)} is text, and must be a number.`,
      'Write it as digits with no quotes.',
    )
  }
  const fault =
    issue.input === undefined
      ? 'is missing'
      : issue.type === 'non_empty'
        ? 'is empty'
        : 'has the wrong type'
  throw new GuardError(
    `${name} is not a chat request: ${v.getDotPath(issue) ?? 'its value'} ${fault}.`,
    WHAT_IT_TAKES,
  )
}
