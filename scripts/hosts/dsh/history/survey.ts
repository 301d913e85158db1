/** Tells in one pass whether a conversation is broken, and what to call it. */
import type { Row } from './log.ts'

export interface Survey {
  id: string | undefined
  title: string | undefined
  /** Milliseconds since 1970, from the last event. */
  time: number | undefined
  /** Each ID that is empty or shared, with the number of calls that have it. */
  faultyIds: Map<string, number>
}

export interface Block {
  type: string
  id: string
  name?: string
  arguments?: string
  text?: string
}

const TITLE_LENGTH = 60

export const blocksIn = (content: unknown): Block[] => (Array.isArray(content) ? content : [])

function count(counts: Map<string, number>, id: unknown): void {
  if (typeof id === 'string') counts.set(id, (counts.get(id) ?? 0) + 1)
}

export function survey(rows: Iterable<Row>): Survey {
  const found: Survey = { id: undefined, title: undefined, time: undefined, faultyIds: new Map() }
  // Counted apart because a call is normally in both, but a crash can come between the request and the start.
  const requested = new Map<string, number>()
  const started = new Map<string, number>()

  for (const { type, id, time, data, surfaceOp } of rows) {
    if (typeof time === 'number') found.time = time
    if (type === 'session') found.id = String(id)
    else if (type === 'session/title') found.title = String(data?.title)
    else if (type === 'user/message')
      found.title ??= blocksIn(data?.content)[0]?.text?.slice(0, TITLE_LENGTH)
    else if (type === 'tool/call') count(started, data?.callId)
    else if (type === 'assistant/message' && typeof surfaceOp !== 'object') {
      for (const block of blocksIn(data?.message?.content))
        if (block.type === 'tool-call') count(requested, block.id)
    }
  }
  for (const [id, calls] of [...started, ...requested]) {
    if (id === '' || calls > 1)
      found.faultyIds.set(id, Math.max(calls, found.faultyIds.get(id) ?? 0))
  }
  return found
}
