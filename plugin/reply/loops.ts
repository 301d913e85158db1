/** Finds a loop at the end of a conversation: the same calls, in a short cycle, with the same results. */
import { type HostProfile, roleOf } from '../profile.ts'
import {
  argumentsOfCall,
  type Message,
  nameOfCall,
  type ToolCall,
  textOf,
} from '../protocol/chat.ts'
import { parseObject } from '../protocol/json.ts'
import { signatureOf } from './calls/signature.ts'

const LONGEST_CYCLE = 4
const WARN_AT_ROUND = 3
const MOST_ROUNDS = 7
/** A longer cycle gets fewer rounds. */
const MOST_STEPS = 18
const PAUSES = /\b(?:sleep|wait|watch)\s|\b(?:Start-Sleep|timeout \/t)\b/i

export interface Loop {
  tools: string[]
  rounds: number
  /** The model has been told often enough. */
  hopeless: boolean
}

interface Step {
  calls: ToolCall[]
  results: Message[]
}

/** The latest steps since the user last spoke, newest first. */
function recentSteps(messages: Message[], profile: HostProfile): Step[] {
  const steps: Step[] = []
  let results: Message[] = []
  for (let at = messages.length - 1; at >= 0 && steps.length < MOST_STEPS; at--) {
    const message = messages[at] as Message
    if (message.role === 'user' && profile.kindOf(textOf(message)) === 'words') break
    if (message.role === 'tool') results.push(message)
    else if (message.tool_calls?.length) {
      steps.push({ calls: message.tool_calls, results })
      results = []
    }
  }
  return steps
}

function isWaiting(call: ToolCall, profile: HostProfile): boolean {
  const role = roleOf(profile, nameOfCall(call))
  return role === 'wait' || (role === 'shell' && PAUSES.test(String(inputOf(call).command)))
}

const inputOf = (call: ToolCall): Record<string, unknown> =>
  parseObject(argumentsOfCall(call)) ?? {}

/** A command's caption changes nothing that it does. */
function signatureOfCall(call: ToolCall, profile: HostProfile): string {
  const name = nameOfCall(call)
  const uncaptioned =
    roleOf(profile, name) === 'shell' &&
    JSON.stringify({ ...inputOf(call), description: undefined })
  return signatureOf({ name, arguments: uncaptioned || argumentsOfCall(call) })
}

export function findLoop(messages: Message[], profile: HostProfile): Loop | undefined {
  const steps = recentSteps(messages, profile)
  const signatures = ({ calls }: Step): string =>
    calls.map((call) => signatureOfCall(call, profile)).join()
  // Results come first, since they differ in nearly every healthy conversation and cost nothing to compare.
  const isSame = (a: Step, b: Step | undefined): boolean =>
    a.results.length === b?.results.length &&
    a.results.every((result, nth) => isSameContent(result, b.results[nth] as Message)) &&
    signatures(a) === signatures(b)

  for (
    let length = 1;
    length <= LONGEST_CYCLE && length * WARN_AT_ROUND <= steps.length;
    length++
  ) {
    const repeats = steps.findIndex((step, at) => !isSame(step, steps[at + length]))
    const rounds = Math.floor(repeats / length) + 1
    const calls = steps.slice(0, length).flatMap((step) => step.calls)
    if (rounds < WARN_AT_ROUND || calls.some((call) => isWaiting(call, profile))) continue
    const hopeless = rounds >= Math.min(MOST_ROUNDS, Math.floor(MOST_STEPS / length))
    return { tools: [...new Set(calls.map(nameOfCall).reverse())], rounds, hopeless }
  }
  return undefined
}

const isSameContent = (a: Message, b: Message): boolean =>
  typeof a.content === 'string'
    ? a.content === b.content
    : JSON.stringify(a.content) === JSON.stringify(b.content)

export const loopNote = ({ tools, rounds }: Loop): string =>
  `[You have made the same call to ${tools.join(', ')} ${rounds} times, with the same result. Do not repeat it. Use the result that you have, try something else, or tell the user what blocks you.]`
