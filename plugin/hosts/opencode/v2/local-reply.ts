/** Replies that the plugin gives in the server's place, in each API that a self-hosted route may speak. */
import { chatEvents, type OwnCall, ownCall, streamOf } from '../../../protocol/own-reply.ts'

function responses(call: OwnCall | undefined): object[] {
  const item = call && { ...call, type: 'function_call', call_id: call.id }
  const output = ['added', 'done'].map((stage) => ({
    type: `response.output_item.${stage}`,
    output_index: 0,
    item,
  }))
  return [...(call ? output : []), { type: 'response.completed', response: {} }]
}

function messages(call: OwnCall | undefined): object[] {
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
  '/chat/completions': chatEvents,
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
  return eventsOf && streamOf(eventsOf(tool && ownCall({ tool: tool.name, input: tool.input })))
}
