/** What the model is told when it is asked again, and what the user is told when that does not help. */
import type { ChatRequest, Schema, Tool } from '../protocol/chat.ts'
import type { FaultKind, ReplyFault } from './fault.ts'

interface Remedy {
  forModel: string
  /** The model plainly meant a call, so the next reply may be held to one. */
  meantCall?: boolean
}

const ANSWER_OR_CALL = 'Go on with the task: call a tool, or give your answer.'
const CALL_AGAIN = 'Make the call again, correctly.'
const CALL_PROPERLY =
  'Make the call again, with the exact name of one of your tools and valid JSON arguments.'

const REMEDIES: Record<FaultKind, Remedy> = {
  'empty reply': { forModel: ANSWER_OR_CALL },
  'reasoning only': { forModel: ANSWER_OR_CALL },
  'broken stream': { forModel: ANSWER_OR_CALL },
  'cut reply': { forModel: 'Think less, and do the work in smaller pieces.' },
  'cut call': {
    forModel: 'Make the whole call again. If it is long, split the work into smaller calls.',
  },
  'swallowed call': { forModel: CALL_PROPERLY, meantCall: true },
  'server parse error': { forModel: CALL_PROPERLY, meantCall: true },
  'unknown tool': { forModel: CALL_PROPERLY, meantCall: true },
  'missing argument': { forModel: CALL_AGAIN, meantCall: true },
  'unreadable arguments': { forModel: CALL_AGAIN, meantCall: true },
  'hidden context': { forModel: '' },
  'untrusted call': { forModel: '' },
  'harmful call': { forModel: 'Do only what the task asks.' },
}

const MOST_FAULTS_NAMED = 3

const explain = (faults: ReplyFault[]): string =>
  [
    ...new Set(
      faults
        .slice(0, MOST_FAULTS_NAMED)
        .flatMap(({ message, kind }) => [message, REMEDIES[kind].forModel]),
    ),
  ]
    .filter(Boolean)
    .join(' ')

/** A name that is no tool is most often that of a command. */
export function retryNote(fault: ReplyFault, shellTool: string | undefined): string {
  const mayBeCommand =
    shellTool && (fault.kind === 'swallowed call' || fault.kind === 'unknown tool')
  const hint = mayBeCommand ? ` A command is not a tool: to run one, call ${shellTool}.` : ''
  return `[Your last reply did not run. ${explain([fault])}${hint}]`
}

/** For the step after a reply of which only some calls ran. */
export const redoNote = (faults: ReplyFault[]): string =>
  `[Only the calls shown above ran; do not repeat them. You also made ${faults.length === 1 ? 'a call' : 'calls'} that did not run. ${explain(faults)}]`

/** Offered optional parameters under a grammar, a small model fills them with anything. */
function withOnly(keys: string[], { properties = {}, required = [], ...rest }: Schema): Schema {
  const wanted = Object.entries(properties).filter(
    ([key]) => required.includes(key) || keys.includes(key),
  )
  return { ...rest, ...(wanted.length && { properties: Object.fromEntries(wanted) }), required }
}

function schemaOfCall({ function: definition }: Tool, given: string[] | undefined): object[] {
  if (!definition) return []
  const { name, parameters } = definition
  // A reference would point outside the tool's own schema here.
  const input =
    parameters && !JSON.stringify(parameters).includes('"$ref"')
      ? given
        ? withOnly(given, parameters)
        : parameters
      : { type: 'object' }
  const properties = { name: { type: 'string', enum: [name] }, arguments: input }
  return [
    { type: 'object', properties, required: ['name', 'arguments'], additionalProperties: false },
  ]
}

export const meantCall = ({ kind }: ReplyFault): boolean => Boolean(REMEDIES[kind].meantCall)

/** Holds the reply to one call as bare JSON, which is then read as a call written as text. */
export function constrained(
  request: ChatRequest,
  { tool, given }: ReplyFault,
  hostTools: Tool[] = [],
): ChatRequest {
  const runnable = new Set(hostTools.map((each) => each.function?.name))
  const offered = request.tools?.filter((each) => runnable.has(each.function?.name)) ?? []
  const meant = request.tools?.filter((candidate) => candidate.function?.name === tool) ?? []
  const anyOf = (meant.length ? meant : offered).flatMap((each) =>
    schemaOfCall(each, meant.length ? given : []),
  )
  if (!anyOf.length) return request
  const schema = anyOf.length === 1 ? anyOf[0] : { anyOf }
  return {
    ...request,
    response_format: { type: 'json_schema', json_schema: { name: 'tool_call', schema } },
  }
}
