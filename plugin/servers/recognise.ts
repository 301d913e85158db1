import { type ServerClient, TimedOut, Unreachable } from './client.ts'
import { recogniseLlamaCpp } from './llama-cpp.ts'
import { recogniseLmStudio } from './lm-studio.ts'
import { recogniseOllama } from './ollama.ts'
import type { Server } from './server.ts'
import { recogniseVllm } from './vllm.ts'

/** Throws Unreachable if the server may be of a known kind but is not answering. */
export async function recogniseServer(client: ServerClient): Promise<Server | undefined> {
  let failure: unknown
  for (const recognise of [recogniseOllama, recogniseLlamaCpp, recogniseVllm, recogniseLmStudio]) {
    try {
      const server = await recognise(client)
      if (server) return server
    } catch (error) {
      // A gateway may fail on paths that it does not route, and still answer on the others.
      if (!(error instanceof Unreachable) || error instanceof TimedOut) throw error
      failure = error
    }
  }
  if (failure) throw failure
  return undefined
}
