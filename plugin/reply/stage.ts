/** A reply passes through a list of stages. Streamed replies, plain ones and the patched adapter share this driver. */
import type { Chunk, Delta } from '../protocol/chat.ts'

/** The server's finish reason; `stop` if it only marked the end, and nothing if the stream just ended. */
export type Ending = string | undefined

export interface Stage {
  /** Returns the chunks to pass on. It never edits one, so a chunk that comes out as itself keeps its bytes. */
  push(chunk: Chunk): Chunk[]
  /** Returns what it still holds. Throws a ReplyFault if the reply must not reach its end in the host. */
  end(ending: Ending): Chunk[]
}

/** Finish reasons with which the model did not get to end its reply. */
const INTERRUPTIONS = ['length', 'content_filter', 'error', 'abort']

export const isInterrupted = (ending: Ending): boolean =>
  ending === undefined || INTERRUPTIONS.includes(ending)

export const deltaOf = (chunk: Chunk): Delta | undefined => chunk?.choices?.[0]?.delta ?? undefined

export const finishOf = (chunk: Chunk): string | undefined =>
  chunk?.choices?.[0]?.finish_reason || undefined

export const chunkOf = (delta: Delta, finish: string | null = null): Chunk => ({
  choices: [{ index: 0, delta, finish_reason: finish }],
})

/** A copy with another delta, and another finish reason if one is given. */
export function withDelta(chunk: Chunk, delta: Delta, finish?: string | null): Chunk {
  const [choice, ...others] = chunk.choices ?? []
  const ending = finish !== undefined && { finish_reason: finish }
  return { ...chunk, choices: [{ ...choice, delta, ...ending }, ...others] }
}

export class Pipeline {
  private readonly stages: Stage[]
  private finishReason: string | undefined

  constructor(stages: Stage[]) {
    this.stages = stages
  }

  push(chunk: Chunk): Chunk[] {
    this.finishReason = finishOf(chunk) ?? this.finishReason
    return this.pass([chunk], 0)
  }

  /** `marked` says that the server marked the end. What earlier stages held comes out before a later one throws. */
  *end(marked: boolean): Generator<Chunk> {
    const ending = this.finishReason ?? (marked ? 'stop' : undefined)
    for (const [index, stage] of this.stages.entries())
      yield* this.pass(stage.end(ending), index + 1)
  }

  private pass(chunks: Chunk[], from: number): Chunk[] {
    let passing = chunks
    for (let index = from; index < this.stages.length; index++) {
      const stage = this.stages[index] as Stage
      // flatMap is several times slower, and nearly every chunk comes alone.
      passing =
        passing.length === 1
          ? stage.push(passing[0] as Chunk)
          : passing.flatMap((chunk) => stage.push(chunk))
    }
    return passing
  }
}
