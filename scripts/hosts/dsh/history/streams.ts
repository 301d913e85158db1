/** Follows the calls of one response through its stored stream, where a block's index tells which call is meant. */
import type { Call, Ledger, Path } from './ledger.ts'
import type { Row } from './log.ts'

export class StreamTracer {
  private readonly ledger: Ledger
  private byIndex = new Map<number, Call>()
  private ended = false

  constructor(ledger: Ledger) {
    this.ledger = ledger
  }

  /** In version 0 each record is an event. It holds one chunk, or a packed run of one call's fragments. */
  read(record: Row['data'], at: Path): void {
    const { chunk } = record
    if (!chunk) this.fragment(record.index, record.id, [...at, 'id'])
    else if (chunk.type === 'tool-call-delta')
      this.fragment(chunk.index, chunk.id, [...at, 'chunk', 'id'])
    else if (chunk.block?.type === 'tool-call')
      this.fragment(chunk.index, chunk.block.id, [...at, 'chunk', 'block', 'id'])
    else if (chunk.type === 'finish') {
      this.ledger.referBySignatures(this.byIndex, chunk.replayState, [...at, 'chunk'])
      this.ended = true
    }
  }

  /** Later versions list the records in the event that ends the response. */
  readEmbedded({ stream = [] }: Row['data']): void {
    for (const [index, record] of stream.entries()) {
      if (record.chunk || record.type === 'tool-call-chunks')
        this.read(record, ['data', 'stream', index])
    }
  }

  /** Returns the calls of the latest response, and starts on the next. */
  take(): Call[] {
    const calls = [...this.byIndex.values()]
    this.byIndex = new Map()
    this.ended = false
    return calls
  }

  private fragment(index: number, id: string, path: Path): void {
    // A request that fails is retried within its step, and block indexes start again.
    if (this.ended) this.take()
    const call = this.byIndex.get(index) ?? this.ledger.open(id)
    this.byIndex.set(index, call)
    // A server may send the ID late, so the last word counts.
    call.id = id
    this.ledger.refer(call, path)
  }
}
