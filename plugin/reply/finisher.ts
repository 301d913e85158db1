/** Sees that a reply ends with a finish reason or an error. Given neither, some hosts ask again without end. */
import type { Chunk } from '../protocol/chat.ts'
import { ReplyFault, STREAM_ENDED } from './fault.ts'
import { chunkOf, type Ending, finishOf, type Stage } from './stage.ts'

export class Finisher implements Stage {
  private finished = false

  push(chunk: Chunk): Chunk[] {
    this.finished ||= Boolean(finishOf(chunk) || chunk.error)
    return [chunk]
  }

  end(ending: Ending): Chunk[] {
    if (this.finished) return []
    if (!ending) throw new ReplyFault('broken stream', STREAM_ENDED)
    return [chunkOf({}, ending)]
  }
}
