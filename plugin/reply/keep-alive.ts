/** While a call is held, shows the host that the server is still writing, so that it does not give up. */
import { type ChatRequest, type Message, REASONING_FIELDS } from '../protocol/chat.ts'
import { chunkOf } from './stage.ts'
import { eventOf, type Piece } from './stream.ts'

/** Enough for a host that times bytes. */
const COMMENT = ':\n\n'

/** A host that times text gets a thin space of reasoning, which it shows as nothing. */
const BEAT = '\u2009'

const USUAL_IDLE_TIMEOUT_MS = 300_000

export const BEAT_EVENT = eventOf(JSON.stringify(chunkOf({ reasoning_content: BEAT })))

export class KeepAlive {
  private readonly intervalMs: number
  private lastEvent = Date.now()

  constructor(idleTimeoutMs = USUAL_IDLE_TIMEOUT_MS) {
    this.intervalMs = idleTimeoutMs / 4
  }

  /** The text to send for one read of the server's reply. */
  textFor({ text, hasEvents }: Piece): string {
    const now = Date.now()
    const isDue = !hasEvents && now - this.lastEvent >= this.intervalMs
    if (hasEvents || isDue) this.lastEvent = now
    return isDue ? text + BEAT_EVENT : text || COMMENT
  }
}

const hasBeats = (message: Message, field: string): boolean =>
  typeof message[field] === 'string' && message[field].includes(BEAT)

/** Takes out of the history what a host stored of the beats. Returns the same object if there are none. */
export function withoutBeats(request: ChatRequest): ChatRequest {
  const fieldsOf = (message: Message): string[] =>
    REASONING_FIELDS.filter((field) => hasBeats(message, field))
  if (!request.messages.some((message) => fieldsOf(message).length)) return request
  const messages = request.messages.map((message) => {
    const cleaned = fieldsOf(message).map((field) => [
      field,
      String(message[field]).replaceAll(BEAT, ''),
    ])
    return { ...message, ...Object.fromEntries(cleaned) }
  })
  return { ...request, messages }
}
