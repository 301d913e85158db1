/** Watches DSH's model calls: which one a request belongs to, and how our own errors read. */
import { AsyncLocalStorage } from 'node:async_hooks'
import { parseObject } from '../../protocol/json.ts'
import type { Context, StreamChunk, StreamOptions } from './context.ts'

/** The model call that the running code serves. */
export const streaming = new AsyncLocalStorage<StreamOptions>()

/** pi-ai reports an error as its status and raw JSON, which DSH shows as it is. */
export function withPlainError(chunk: StreamChunk): StreamChunk {
  const failure = chunk?.reason?.failure
  if (typeof failure?.message !== 'string') return chunk
  const json = failure.message.slice(failure.message.indexOf('{'))
  const body = parseObject<{ code: string; message: string }>(json)
  const message =
    body?.code === 'toolcall_guard'
      ? body.message
      : /^400 (toolcall-guard.*)/s.exec(failure.message)?.[1]
  return message
    ? { ...chunk, reason: { ...chunk.reason, failure: { ...failure, message } } }
    : chunk
}

export function watchStreams(context: Context): void {
  context.on('llm/stream', (options, next) => ({
    [Symbol.asyncIterator]() {
      const chunks = next()[Symbol.asyncIterator]()
      return {
        async next() {
          const result = await streaming.run(options, () => chunks.next())
          return result.done ? result : { value: withPlainError(result.value), done: false }
        },
        return: chunks.return?.bind(chunks),
        throw: chunks.throw?.bind(chunks),
      }
    },
  }))
}
