import type { ChatRequest } from '../protocol/chat.ts'
import type { ServerClient } from './client.ts'

export interface LoadedModel {
  window: number
  thinks?: boolean
}

/** What a server can say of a prompt's size: the count, or only whether it is within a bound (if it can tell). */
export type Count = number | ((bound: number) => Promise<boolean | undefined>)

/** One running server. It lives across requests, so it may remember what cannot change. */
export interface Server {
  readonly kind: 'Ollama' | 'llama.cpp' | 'vLLM' | 'SGLang' | 'LM Studio'
  /** An overflow can arrive as the first event of a stream with status 200. */
  readonly failsInsideStream?: boolean
  /** `response_format` with a JSON schema works beside `tools`. */
  readonly takesSchema?: boolean
  /** The window that the model is loaded with now. Asked before every request. */
  loaded(client: ServerClient, model: string): Promise<LoadedModel | undefined>
  /** The request holds no images; they get an allowance instead. */
  count?(client: ServerClient, request: ChatRequest): Promise<Count | undefined>
}

/** Recognises one kind of server by the shape of an answer. */
export type Recogniser = (client: ServerClient) => Promise<Server | undefined>

export const positiveInteger = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) && (value as number) > 0 ? (value as number) : undefined

export function withWindow(value: unknown, thinks?: boolean): LoadedModel | undefined {
  const window = positiveInteger(value)
  return window ? { window, thinks } : undefined
}

/** The objects in what should be a list. */
export const listed = <Entry>(value: Entry[] | undefined): Entry[] =>
  Array.isArray(value) ? value.filter((entry) => typeof entry === 'object' && entry !== null) : []
