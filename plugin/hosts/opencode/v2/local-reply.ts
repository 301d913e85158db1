/** Replies that the plugin gives in the server's place, in each API that a self-hosted route may speak. */
import { randomUUID } from 'node:crypto'

interface Call {
  id: string
  name: string
  arguments: string
}

function chatCompletion(call: Call | undefined): object[] {
  const { id, ...named } = call ?? {}
  const delta = call ? { tool_calls: [{ index: 0, id, type: 'function', function: named }] } : {}
  return [{ choices: [{ index: 0, delta, finish_reason: call ? 'tool_calls' : 'stop' }] }]
}

function responses(call: Call | undefined): object[] {
  const item = call && { ...call, type: 'function_call', call_id: call.id }
  const output = ['added', 'done'].map((stage) => ({
    type: `response.output_item.${stage}`,
    output_index: 0,
    item,
  }))
  return [...(call ? output : []), { type: 'response.completed', response: {} }]
}

function messages(call: Call | undefined): object[] {
  const block = call && [
    {
      type: 'content_block_start',
      index: 0,
      content_block: { type: 'tool_use', id: call.id, name: call.name },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: { type: 'input_json_delta', partial_json: call.arguments },
    },
    { type: 'content_block_stop', index: 0 },
  ]
  return [
    { type: 'message_start', message: {} },
    ...(block ?? []),
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' } },
    { type: 'message_stop' },
  ]
}

const EVENTS_BY_PATH = Object.entries({
  '/chat/completions': chatCompletion,
  '/responses': responses,
  '/messages': messages,
})

/** A reply with one call, or an empty one. Nothing, if the API is another. */
export function localReply(
  url: string,
  tool?: { name: string; input: object },
): Response | undefined {
  const { pathname } = new URL(url)
  const eventsOf = EVENTS_BY_PATH.find(([path]) => pathname.endsWith(path))?.[1]
  if (!eventsOf) return undefined
  const id = `call_${randomUUID().slice(0, 8)}`
  const events = eventsOf(tool && { id, name: tool.name, arguments: JSON.stringify(tool.input) })
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
  return new Response(body, { headers: { 'content-type': 'text/event-stream' } })
}
