/** Every kind of server that is known. */
import { type ServerClient, TimedOut, Unreachable } from './client.ts'
import { dockerModelRunner } from './docker-model-runner.ts'
import { koboldCpp } from './koboldcpp.ts'
import { lemonade } from './lemonade.ts'
import { liteLlm } from './litellm.ts'
import { llamaCpp } from './llama-cpp.ts'
import { llamaSwap } from './llama-swap.ts'
import { lmStudio } from './lm-studio.ts'
import { localAi } from './localai.ts'
import { ollama } from './ollama.ts'
import { omlx } from './omlx.ts'
import { openWebUi } from './open-webui.ts'
import { cardsOf, type Server, type ServerKind } from './server.ts'
import { sglang } from './sglang.ts'
import { tabbyApi } from './tabbyapi.ts'
import { vllm } from './vllm.ts'

/** A server that answers as another does comes before that other. */
export const SERVER_KINDS: ServerKind[] = [
  llamaSwap,
  koboldCpp,
  lemonade,
  dockerModelRunner,
  tabbyApi,
  omlx,
  sglang,
  vllm,
  localAi,
  openWebUi,
  ollama,
  llamaCpp,
  lmStudio,
  liteLlm,
]

export const kindNamed = (name: string | undefined): ServerKind | undefined =>
  SERVER_KINDS.find((kind) => kind.name === name)

export const kindSigned = (fingerprint: string): ServerKind | undefined =>
  SERVER_KINDS.find((kind) => kind.fingerprint?.test(fingerprint))

/** Throws Unreachable if the server may be of a known kind but is not answering. */
export async function recogniseServer(client: ServerClient): Promise<Server | undefined> {
  let failure: unknown
  // A gateway may fail on paths that it does not route, and still answer on the others.
  const passOver = (error: unknown): undefined => {
    if (!(error instanceof Unreachable) || error instanceof TimedOut) throw error
    failure = error
  }
  const cards = (await cardsOf(client).catch(passOver)) ?? []
  for (const kind of SERVER_KINDS) {
    const server = await kind.recognise(client, cards).catch(passOver)
    if (server) return server
  }
  if (failure) throw failure
  return undefined
}
