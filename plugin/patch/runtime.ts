/** The two functions that a patched pi-ai adapter calls. Compiled into one text with no imports. */
import type { ChatRequest, Chunk } from '../protocol/chat.ts'
import { restoreIds } from '../reply/calls/ids.ts'
import { CallRepair } from '../reply/calls/repair.ts'
import { ReplyFault } from '../reply/fault.ts'
import { Pipeline } from '../reply/stage.ts'
import { isTurnedOff, switches } from '../switches.ts'

/** The OpenAI client's stream. It ends without an error when its controller aborts. */
type ChunkStream = AsyncIterable<Chunk> & { controller?: AbortController }

switches().adapterLoaded = true

const isOn = (): boolean => !isTurnedOff() && !switches().repairOff

export function request(params: ChatRequest): ChatRequest {
  return isOn() && Array.isArray(params?.messages) ? restoreIds(params) : params
}

export function stream(chunks: ChunkStream): AsyncIterable<Chunk> {
  return isOn() ? repaired(chunks) : chunks
}

async function* repaired(chunks: ChunkStream): AsyncGenerator<Chunk> {
  const pipeline = new Pipeline([new CallRepair()])
  for await (const chunk of chunks) for (const passed of pipeline.push(chunk)) yield passed
  if (chunks.controller?.signal.aborted) return
  try {
    yield* pipeline.end(false)
  } catch (error) {
    throw error instanceof ReplyFault ? new Error(`toolcall-guard: ${error.message}`) : error
  }
}
