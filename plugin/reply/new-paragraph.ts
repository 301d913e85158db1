/** Sets the text of a retry apart from what the reply before it left in the host. */
import type { Chunk } from '../protocol/chat.ts'
import { chunkOf, deltaOf, type Stage } from './stage.ts'

export class NewParagraph implements Stage {
  private started = false

  push(chunk: Chunk): Chunk[] {
    if (this.started || !deltaOf(chunk)?.content) return [chunk]
    this.started = true
    return [chunkOf({ content: '\n\n' }), chunk]
  }

  end(): Chunk[] {
    return []
  }
}
