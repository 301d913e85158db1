/** Passes a server's response on to the host, repaired and watched. */

import type { Chunk } from '../protocol/chat.ts'
import { errorResponse } from '../protocol/error-response.ts'
import { parseObject } from '../protocol/json.ts'
import { BrokenCallError, repairCompletion } from './calls/response.ts'
import { Outcome } from './outcome.ts'
import { guardStream, type Watcher } from './stream.ts'

function withBody(
  { status, statusText, headers: original }: Response,
  body: ReadableStream | string,
): Response {
  const headers = new Headers(original)
  headers.delete('content-length')
  headers.delete('content-encoding')
  return new Response(body, { status, statusText, headers })
}

async function guardPlain(
  response: Response,
  { repair, onEnd, onFailure }: Watcher,
): Promise<Response> {
  const text = await response.text()
  const completion = parseObject<Chunk>(text)
  if (!completion) return withBody(response, text)
  const outcome = new Outcome()
  try {
    outcome.sample(text)
    outcome.read(completion)
    onEnd(outcome)
    if (repair === 'calls' && outcome.hasCalls) {
      repairCompletion(completion)
      return withBody(response, JSON.stringify(completion))
    }
  } catch (error) {
    if (error instanceof BrokenCallError) return errorResponse(error.message)
    onFailure(error)
  }
  return withBody(response, text)
}

/** Hosts read a reply in the form that they asked for, whatever its content type says. */
export async function guardResponse(
  response: Response,
  streamed: boolean,
  watcher: Watcher,
): Promise<Response> {
  if (!response.ok || !response.body) return response
  return streamed || response.headers.get('content-type')?.includes('event-stream')
    ? withBody(response, response.body.pipeThrough(guardStream(watcher)))
    : guardPlain(response, watcher)
}
