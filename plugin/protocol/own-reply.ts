/** A streamed reply that we give in the server's place. */
import { randomUUID } from 'node:crypto'
import type { CallFragment } from './chat.ts'

export interface OwnCall {
  id: string
  name: string
  arguments: string
}

/** A call, or a text. */
export type OwnReply = { tool: string; input: object } | string

export const ownCall = ({ tool, input }: Exclude<OwnReply, string>): OwnCall => ({
  id: `call_${randomUUID().slice(0, 8)}`,
  name: tool,
  arguments: JSON.stringify(input),
})

export const fragmentOf = ({ id, ...named }: OwnCall): CallFragment => ({
  index: 0,
  id,
  type: 'function',
  function: named,
})

export function chatEvents(call: OwnCall | undefined, content?: string): object[] {
  const delta = call ? { tool_calls: [fragmentOf(call)] } : { content }
  return [{ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] }]
}

export const streamOf = (events: object[]): Response =>
  new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), {
    headers: { 'content-type': 'text/event-stream' },
  })

export const responseOf = (reply: OwnReply): Response =>
  streamOf(typeof reply === 'string' ? chatEvents(undefined, reply) : chatEvents(ownCall(reply)))
