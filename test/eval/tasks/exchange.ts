/** Passes one request of a host to the model, and its reply back as it comes, and keeps both. */
import type { ServerResponse } from 'node:http'
import { createParser } from 'eventsource-parser'
import type { ChatRequest, Chunk, Usage } from '../../../plugin/protocol/chat.ts'
import { parseObject } from '../../../plugin/protocol/json.ts'
import type { TestModel } from '../ollama.ts'

export interface Reply {
  text: string
  /** Ollama sends each call whole. */
  calls: string[]
  finish?: string
  usage?: Usage
  error?: string
}

export interface Exchange {
  request: ChatRequest
  reply: Reply
  seconds: number
}

/** Reads a streamed reply, a plain one or an error. */
export function readReply(body: string): Reply {
  const chunks = [parseObject<Chunk>(body)]
  createParser({ onEvent: ({ data }) => chunks.push(parseObject<Chunk>(data)) }).feed(body)
  const reply: Reply = { text: '', calls: [] }
  for (const { choices, usage, error } of chunks.filter((chunk) => chunk !== undefined)) {
    const { delta, message, finish_reason } = choices?.[0] ?? {}
    const { content, tool_calls } = delta ?? message ?? {}
    reply.text += content ?? ''
    for (const call of tool_calls ?? [])
      reply.calls.push(`${call.function?.name} ${call.function?.arguments}`)
    if (finish_reason) reply.finish = finish_reason
    if (usage) reply.usage = usage
    if (error) reply.error = JSON.stringify(error)
  }
  return reply
}

/** Rejects only when the server is lost. A host that hangs up ends the reply, as it would without the proxy. */
export async function exchange(
  model: Pick<TestModel, 'send'>,
  request: ChatRequest,
  response: ServerResponse,
  maxTokens: number,
): Promise<Exchange> {
  const hungUp = new AbortController()
  response.on('close', () => hungUp.abort())
  const started = performance.now()
  let body = ''
  try {
    const answer = await model.send(request, maxTokens, hungUp.signal)
    response.writeHead(Number(answer.statusCode), {
      'content-type': answer.headers['content-type'],
    })
    for await (const text of answer.setEncoding('utf8')) {
      body += text
      response.write(text)
    }
    response.end()
  } catch (error) {
    if (!hungUp.signal.aborted) throw error
  }
  return { request, reply: readReply(body), seconds: (performance.now() - started) / 1000 }
}
