/** Runs one streamed reply through its stages, from the server's SSE events to the host's. */
import { library } from '../libraries.ts'
import type { Chunk } from '../protocol/chat.ts'
import { parseObject } from '../protocol/json.ts'
import { ReplyFault } from './fault.ts'
import { chunkOf, deltaOf, finishOf, type Pipeline } from './stage.ts'

export const DONE = 'data: [DONE]\n\n'

export const eventOf = (data: string, name?: string): string =>
  `${name ? `event: ${name}\n` : ''}data: ${data.includes('\n') ? data.replaceAll('\n', '\ndata: ') : data}\n\n`

/** More events than this in one read means that the host has fallen behind. Their text is then joined, which it reads faster. */
const BACKLOG = 32

/** The text of a chunk that holds nothing else. */
function onlyTextOf(chunk: Chunk): string | undefined {
  const delta = deltaOf(chunk)
  if (typeof delta?.content !== 'string' || chunk.usage || chunk.choices?.length !== 1)
    return undefined
  if (finishOf(chunk) || chunk.choices[0]?.logprobs) return undefined
  for (const field in delta)
    if (delta[field] && field !== 'content' && field !== 'role') return undefined
  return delta.content
}

export interface Piece {
  /** SSE text for the host. */
  text: string
  /** It holds more than comments. */
  hasEvents: boolean
}

export class ReplyStream {
  /** Once the reply is over: why the host has not had its end. */
  fault: ReplyFault | undefined
  /** What has not been yielded. Once the reply is over it is the last piece, with no end mark. */
  piece: Piece = { text: '', hasEvents: false }
  /** The server marked the end. */
  marked = false
  private readonly build: () => Pipeline
  private built: Pipeline | undefined
  private failed = false
  private eventsInRead = 0
  private backlog = ''
  private readonly onFailure: (error: unknown) => void
  /** The fields that a server repeats on each chunk, for those that a stage makes. */
  private envelope: object | undefined
  /** Events that the host has not had as they came, kept in case a stage fails. */
  private withheld: string[] = []

  /** `onFailure` is told of a stage that fails in itself. The reply then goes on as the server sends it. */
  constructor(build: () => Pipeline, onFailure: (error: unknown) => void) {
    this.build = build
    this.onFailure = onFailure
  }

  /** Yields once for each read of the body but the last. */
  async *read(reader: ReadableStreamDefaultReader<Uint8Array>): AsyncGenerator<Piece> {
    const decoder = new TextDecoder()
    const parser = library('eventsource-parser').createParser({
      onComment: (comment) => {
        this.piece.text += `: ${comment}\n`
      },
      onEvent: ({ event, data }) => this.take(data, event),
    })
    while (!this.marked) {
      const { done, value } = await reader.read()
      // Some servers leave the blank line off their last event.
      parser.feed(done ? `${decoder.decode()}\n\n` : decoder.decode(value, { stream: true }))
      this.passBacklog()
      this.eventsInRead = 0
      if (done || this.marked) break
      yield this.piece
      this.piece = { text: '', hasEvents: false }
    }
    // A body that is read to its end leaves the connection fit for the next request.
    reader
      .read()
      .then(() => reader.cancel())
      .catch(() => {})
    try {
      for (const chunk of this.failed ? [] : this.pipeline.end(this.marked))
        this.write(this.serialise(chunk))
    } catch (error) {
      if (error instanceof ReplyFault) this.fault = error
      else this.giveUp(error)
    }
  }

  /** Built at the first event, when it is settled which request the reply answers. */
  private get pipeline(): Pipeline {
    this.built ??= this.build()
    return this.built
  }

  private take(data: string, name: string | undefined): void {
    this.marked ||= data.startsWith('[DONE]')
    if (this.marked) return
    const chunk = this.failed ? undefined : parseObject<Chunk>(data)
    const text = ++this.eventsInRead > BACKLOG && chunk ? onlyTextOf(chunk) : undefined
    if (text !== undefined) {
      this.backlog += text
      return
    }
    this.passBacklog()
    this.pass(chunk, eventOf(data, name))
  }

  private passBacklog(): void {
    if (!this.backlog) return
    const chunk = chunkOf({ content: this.backlog })
    this.backlog = ''
    this.pass(chunk, this.serialise(chunk))
  }

  private pass(chunk: Chunk | undefined, event: string): void {
    if (!chunk || this.failed) {
      this.write(event)
      return
    }
    this.envelope ??= chunk.choices
      ? { id: chunk.id, object: chunk.object, created: chunk.created, model: chunk.model }
      : undefined
    try {
      const passed = this.pipeline.push(chunk)
      if (passed.at(-1) !== chunk) this.withheld.push(event)
      for (const each of passed) this.write(each === chunk ? event : this.serialise(each))
    } catch (error) {
      this.withheld.push(event)
      this.giveUp(error)
    }
  }

  private serialise(chunk: Chunk): string {
    return eventOf(JSON.stringify({ ...this.envelope, ...chunk }))
  }

  private write(event: string): void {
    this.piece.text += event
    this.piece.hasEvents = true
  }

  private giveUp(error: unknown): void {
    this.failed = true
    this.onFailure(error)
    this.write(this.withheld.join(''))
    this.withheld = []
  }
}
