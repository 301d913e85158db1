/** The short notes that stand for removed output and steps. They never go inside a call's arguments. */
import { argumentsOfCall, nameOfCall, type ToolCall } from '../../protocol/chat.ts'
import { clipOutput } from './clip.ts'
import { type Item, isImage, type Step, setForm } from './items.ts'

const BULK_ARGUMENT =
  /content|text|string|^(?:new|old)_str$|description|justification|prompt|script/i
const QUOTED_OUTPUT_LENGTH = 300

const excerpt = (text: string, length: number): string =>
  text.length > length ? `${[...text.slice(0, length + 1)].slice(0, -1).join('')}…` : text

/** The tool and what it was aimed at. It does not look like a call, lest the model write calls that way. */
function describeCall(call: ToolCall): string {
  let input: object = {}
  try {
    input = Object(JSON.parse(argumentsOfCall(call)))
  } catch {
    // The name alone still says what was done.
  }
  const targets = Object.entries(input).flatMap(([key, value]) => {
    if (typeof value === 'number') return [`${key} ${value}`]
    return typeof value === 'string' && !BULK_ARGUMENT.test(key)
      ? [excerpt(value, 160).replace(/\s+/g, ' ')]
      : []
  })
  return [nameOfCall(call), targets.slice(0, 3).join(', ')].filter(Boolean).join(' ')
}

/** A short result, or a failure, is worth repeating; the rest is only known to have happened. */
function outcomeOf({ text }: Item): string {
  const failure = /^(?:Error\b.*)|\[exit code: [1-9]\d*\]\s*$/.exec(text)?.[0]
  const plain =
    text.length <= QUOTED_OUTPUT_LENGTH
      ? text.replace(/<(path|type)>.*?<\/\1>|<\/?content>/g, '')
      : ''
  const outcome = (failure ?? plain).replace(/\s+/g, ' ').trim()
  return outcome && ` -> ${JSON.stringify(excerpt(outcome, 80))}`
}

/** Replaces output or an attached file with a note of what it was, if that is shorter. */
export function noteOutput(item: Item, reduction: string, why = 'to fit the context window'): void {
  const attached = item.part && isImage(item.part) ? 'An image' : 'Attached text'
  const path = /^<path>(.*?)<\/path>/.exec(item.text)?.[1]
  const what = item.call ? `Output of ${describeCall(item.call)}` : (path ?? attached)
  const note = `[${what}: removed ${why}.${item.call || path ? ' Fetch it again if you need it.' : ''}]`
  const probe = { ...item }
  setForm(probe, 'edited', note, reduction)
  if (probe.size < item.size) setForm(item, 'edited', note, reduction)
}

/** Replaces a step with a line for each call. The outputs in `quote` are shown, each up to its `tokens`. */
export function recordStep(
  { call, outputs }: Step,
  reduction: string,
  quote?: { outputs: Item[]; tokens: number },
): void {
  const lines = (call.message.tool_calls ?? []).map((each) => {
    const output = outputs.find((candidate) => candidate.call?.id === each.id)
    const quoted =
      output && quote?.outputs.includes(output)
        ? `, which returned:\n${clipOutput(output.text, quote.tokens)}`
        : undefined
    return `- ${describeCall(each)}${quoted ?? (output ? outcomeOf(output) : '')}`
  })
  for (const output of outputs) setForm(output, 'gone', '', reduction)
  setForm(call, 'record', lines.join('\n'), reduction)
}
