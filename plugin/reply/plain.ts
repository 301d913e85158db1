/** Runs a reply that was not streamed through the same stages as one that was. */
import type { CallFragment, Chunk, Delta } from '../protocol/chat.ts'
import { deltaOf, finishOf, type Pipeline, withDelta } from './stage.ts'

function asWholeCall({ index: _index, ...call }: CallFragment): CallFragment {
  return call.function
    ? { ...call, function: { ...call.function, arguments: call.function.arguments || '{}' } }
    : call
}

/** Returns the same object if there is nothing to change. Throws a ReplyFault as the stages do. */
export function runPlain(completion: Chunk, pipeline: Pipeline): Chunk {
  const [choice, ...others] = completion.choices ?? []
  const { tool_calls: listed, ...message } = choice?.message ?? {}
  const numbered = Array.isArray(listed) && {
    tool_calls: listed.map((call, index) => ({ ...call, index })),
  }
  const whole = withDelta(completion, { ...message, ...numbered }, choice?.finish_reason || 'stop')
  const chunks = [...pipeline.push(whole), ...pipeline.end(true)]
  const deltas = chunks.map((chunk): Delta => deltaOf(chunk) ?? {})
  // A fragment with no type only keeps a stream alive.
  const calls = deltas.flatMap((delta) => delta.tool_calls ?? []).filter(({ type }) => type)
  if (!calls.length || chunks[0] === whole) return completion

  const content = deltas.map((delta) => delta.content ?? '').join('') || null
  const details = deltas.flatMap((delta) => delta.reasoning_details ?? [])
  const repaired = {
    ...message,
    content,
    ...(details.length && { reasoning_details: details }),
    tool_calls: calls.map(asWholeCall),
  }
  const finish_reason = chunks.map(finishOf).findLast(Boolean)
  return { ...completion, choices: [{ ...choice, message: repaired, finish_reason }, ...others] }
}
