/** A strict host: it trusts the index alone, and needs the ID and name on a call's first fragment and nowhere else. */
import { expect } from 'vitest'
import { serverIdOf } from '../../../plugin/reply/calls/ids.ts'
import { CallRepair } from '../../../plugin/reply/calls/repair.ts'
import { Pipeline } from '../../../plugin/reply/stage.ts'

export const fragment = (index, id, name, text) => ({
  index,
  id,
  function: { name, arguments: text },
})
export const chunkOf = (delta, finish_reason = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
})

/** Plays deltas through the repair, and returns what the host then holds. */
export function receive(deltas, finish = 'tool_calls', endedCleanly = true) {
  const pipeline = new Pipeline([new CallRepair()])
  const sent = [...deltas.map((delta) => chunkOf(delta)), chunkOf({}, finish)]
  const chunks = [...sent.flatMap((chunk) => pipeline.push(chunk)), ...pipeline.end(endedCleanly)]
  const choices = chunks.flatMap((chunk) => chunk.choices)

  const calls = []
  for (const { index, id, type, function: part, ...extras } of choices.flatMap(
    ({ delta }) => delta.tool_calls ?? [],
  )) {
    if (index === calls.length) calls.push({ id, name: part.name, text: '' })
    else expect([id, type, part.name]).toEqual([undefined, undefined, undefined])
    Object.assign(calls[index], extras).text += part.arguments
  }
  expect(new Set(calls.map(({ id }) => id)).size).toBe(calls.length)
  return {
    calls,
    details: choices.flatMap(({ delta }) => delta.reasoning_details ?? []),
    finish: choices.findLast((choice) => choice.finish_reason)?.finish_reason,
  }
}

export const oneEach = (fragments) => fragments.map((piece) => ({ tool_calls: [piece] }))

/** Each call as "the server's ID, name, arguments". */
export const callsFrom = (fragments, finish?, endedCleanly?) =>
  receive(oneEach(fragments), finish, endedCleanly).calls.map(({ id, name, text }) =>
    `${serverIdOf(id)} ${name} ${text}`.trim(),
  )
