/** The two functions that a patched pi-ai adapter calls. Compiled into one text with no imports. */
import type { ChatRequest, Chunk } from '../protocol/chat.ts'
import { restoreIds } from '../reply/calls/ids.ts'
import { ResponseRepair } from '../reply/calls/response.ts'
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
  const repair = new ResponseRepair()
  for await (const chunk of chunks) {
    repair.push(chunk)
    yield chunk
  }
  if (chunks.controller?.signal.aborted) return
  const last = repair.end(false)
  if (last) yield last
}
