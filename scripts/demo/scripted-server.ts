/** A loopback Chat Completions server whose replies come from a script. The demo and the tests share it. */
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { ChatRequest, Delta, Usage } from '../../plugin/protocol/chat.ts'

export interface Reply {
  deltas: Iterable<Delta>
  finish: string | null
  usage?: Usage
}

/** Returns the reply, or nothing after answering on `response` itself. */
export type Script = (
  request: ChatRequest,
  response: ServerResponse,
) => Reply | undefined | Promise<Reply | undefined>
export type Fallback = (request: IncomingMessage, body: string, response: ServerResponse) => unknown

export interface ScriptedServer {
  /** The base URL, ending in /v1. */
  url: string
  requests: ChatRequest[]
  close(): Promise<void>
}

export const say = (content: string): Reply => ({ deltas: [{ content }], finish: 'stop' })

export function callTool(name: string, input: object, id = 'call_0'): Reply {
  const call = {
    index: 0,
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }
  return { deltas: [{ tool_calls: [call] }], finish: 'tool_calls' }
}

async function send(reply: Reply, model: string, response: ServerResponse): Promise<void> {
  const event = (fields: object): string =>
    `data: ${JSON.stringify({ id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model, ...fields })}\n\n`
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const delta of reply.deltas) {
    if (!response.write(event({ choices: [{ index: 0, delta, finish_reason: null }] })))
      await once(response, 'drain')
  }
  response.write(event({ choices: [{ index: 0, delta: {}, finish_reason: reply.finish }] }))
  if (reply.usage) response.write(event({ choices: [], usage: reply.usage }))
  response.end('data: [DONE]\n\n')
}

/** Requests for anything but a chat completion go to `fallback`, or get a 404. */
export async function startScriptedServer(
  script: Script,
  fallback?: Fallback,
): Promise<ScriptedServer> {
  const requests: ChatRequest[] = []
  const answer = async (incoming: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    const body = await text(incoming)
    if (!incoming.url?.endsWith('/chat/completions')) {
      return fallback ? fallback(incoming, body, response) : response.writeHead(404).end()
    }
    const request: ChatRequest = JSON.parse(body)
    requests.push(request)
    const reply = await script(request, response)
    return reply && send(reply, request.model, response)
  }
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      if (!response.headersSent) response.writeHead(400)
      response.end(JSON.stringify({ error: { message: `The script failed: ${error}` } }))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async close() {
      server.closeAllConnections()
      await once(server.close(), 'close')
    },
  }
}
