/** Runs call repair between an SSE parser and writer. Events that hold only text are never parsed. */

import { library } from '../libraries.ts'
import type { Chunk } from '../protocol/chat.ts'
import { errorBody } from '../protocol/error-response.ts'
import { parseObject } from '../protocol/json.ts'
import { BrokenCallError, ResponseRepair } from './calls/response.ts'
import { Outcome } from './outcome.ts'

/** A quote inside a JSON string is escaped, so only real keys match. */
const MORE_THAN_TEXT = /"(?:tool_calls|reasoning_details|finish_reason|usage|error)"\s*:\s*[^n\s]/

/** OpenCode would take such a reply for unfinished and ask again without end. */
const NO_ENDING = 'toolcall-guard: The stream ended before the reply did; check the server.'

export interface Watcher {
  /** A patched adapter repairs calls itself, but cannot see that a reply with no finish reason was marked as done. */
  repair: 'calls' | 'ending' | 'nothing'
  /** Called once when the reply is over. It must not throw. */
  onEnd(outcome: Outcome): void
  /** The guard failed in itself. The reply goes on. */
  onFailure(error: unknown): void
}

const dataLines = (data: string): string => `data: ${data.replaceAll('\n', '\ndata: ')}\n\n`

const STOP = JSON.stringify({ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] })

export function guardStream({
  repair: scope,
  onEnd,
  onFailure,
}: Watcher): TransformStream<Uint8Array, Uint8Array> {
  const outcome = new Outcome()
  const decoder = new TextDecoder()
  const repairing = scope !== 'nothing'
  let repair = scope === 'calls' ? new ResponseRepair() : undefined
  let output = ''
  let ended = false

  const end = (cleanly: boolean): void => {
    if (ended) return
    ended = true
    try {
      const last = outcome.hasError ? undefined : repair?.end(cleanly)
      const unfinished = !outcome.finishReason && !outcome.hasError
      if (last) output += dataLines(JSON.stringify(last))
      if (unfinished && cleanly && scope === 'ending') output += dataLines(STOP)
      if (unfinished && !cleanly && scope === 'calls') output += dataLines(errorBody(NO_ENDING))
    } catch (error) {
      if (error instanceof BrokenCallError) output += dataLines(errorBody(error.message))
      else onFailure(error)
    }
    onEnd(outcome)
  }

  const repaired = (data: string): string => {
    const chunk = MORE_THAN_TEXT.test(data) ? parseObject<Chunk>(data) : undefined
    if (!chunk) return data
    try {
      outcome.read(chunk)
      repair?.push(chunk)
      return repair ? JSON.stringify(chunk) : data
    } catch (error) {
      repair = undefined
      onFailure(error)
      return data
    }
  }

  const parser = library('eventsource-parser').createParser({
    // A comment keeps a slow reply from looking idle.
    onComment(comment) {
      output += `: ${comment}\n`
    },
    onEvent({ event, data }) {
      if (data.startsWith('[DONE]')) end(true)
      else outcome.sample(data)
      const passed = repaired(data)
      if (repairing) output += (event ? `event: ${event}\n` : '') + dataLines(passed)
    },
  })

  const send = (controller: TransformStreamDefaultController<Uint8Array>): void => {
    if (repairing && output) controller.enqueue(Buffer.from(output))
    output = ''
  }
  return new TransformStream({
    transform(bytes, controller) {
      parser.feed(decoder.decode(bytes, { stream: true }))
      if (!repairing) controller.enqueue(bytes)
      send(controller)
    },
    flush(controller) {
      // Some servers leave the blank line off their last event.
      parser.feed(`${decoder.decode()}\n\n`)
      end(false)
      send(controller)
    },
  })
}
