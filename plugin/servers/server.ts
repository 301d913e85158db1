import type { ChatRequest } from '../protocol/chat.ts'
import type { ServerClient } from './client.ts'

/** What a server does with a prompt that is too long: answers with an error, or reads only a part of it. */
export type AtOverflow = 'refuses' | 'cuts'

export interface LoadedModel {
  window?: number
  /** The window comes from a list or a config, and the model may be loaded with another. */
  isUnsure?: boolean
  /** Where this model differs from its kind of server. */
  atOverflow?: AtOverflow
  /** It runs several requests at once, perhaps in one window. */
  hasSlots?: boolean
  thinks?: boolean
  trained?: number
  /** As the server words it, such as "8.2B". */
  size?: string
  /** Fields for a request that names none of its own. */
  sampling?: { temperature: number; top_p: number }
}

/** What a server can say of a prompt's size: the count, or only whether it is within a bound (if it can tell). */
export type Count = number | ((bound: number) => Promise<boolean | undefined>)

/** Keeps what is slow to ask until the next launch. */
export interface Notebook {
  read(): unknown
  write(note: object): void
}

export interface Asking {
  /** False when the request is too small to be worth loading a model for. */
  mayLoad?: boolean
  notebook?: Notebook
}

export interface Traits {
  callsTools?: boolean
  trained?: number
}

/** One running server. It lives across requests, so it may remember what cannot change. */
export interface Server {
  /** The name of its `ServerKind`. */
  readonly kind: string
  /** `response_format` with a JSON schema works beside `tools`. */
  readonly takesSchema?: boolean
  /** A question about one model can unload another. */
  readonly swapsModels?: boolean
  /** Only a request loads a model, and only a loaded model has a window. */
  readonly tellsOnceLoaded?: boolean
  /** A check of a prompt's size is slow but waits for no slot, so it can run beside the request. */
  readonly checksBeside?: boolean
  /** What the model is loaded with now. Asked before every request. Never makes the model write. */
  loaded(client: ServerClient, model: string, asking?: Asking): Promise<LoadedModel | undefined>
  /** The request holds no images; they get an allowance instead. */
  count?(client: ServerClient, request: ChatRequest): Promise<Count | undefined>
  traits?(client: ServerClient, model: string): Promise<Traits>
}

/** An entry of /v1/models, with the fields that servers add to it. */
export interface ModelCard {
  id?: string
  owned_by?: string
  [field: string]: unknown
}

/** How a server words an overflow. The first group of a pattern is the number. */
export interface ErrorWords {
  window?: RegExp[]
  /** Lower bounds, such as "at least", are left out. */
  promptTokens?: RegExp[]
  /** The prompt was too long, but no window is given. */
  tooLong?: RegExp[]
  /** Requests that ran at once filled a window that they share. */
  crowded?: RegExp[]
}

/** For a server whose list of models is the whole truth, so that a name can be judged without trying it. */
export interface Catalogue {
  isSame(listedName: string, model: string): boolean
  isInCloud(client: ServerClient, model: string): Promise<boolean>
  /** The command that downloads a model. */
  pull(model: string): string
}

/** All that is known of one kind of server. */
export interface ServerKind {
  readonly name: string
  /** Knows the kind by the shape of an answer. `cards` is what /v1/models gave. */
  recognise(client: ServerClient, cards: ModelCard[]): Promise<Server | undefined>
  readonly atOverflow?: AtOverflow
  /** Matches the `system_fingerprint` of its replies, which shows it behind a proxy. */
  readonly fingerprint?: RegExp
  readonly errors?: ErrorWords
  readonly catalogue?: Catalogue
  /** A request with tools fails on a model that has none. */
  readonly needsToolSupport?: boolean
  /** Our `raise` command works on it, where its own API can be reached. */
  readonly canRaise?: boolean
  /** The rest of a sentence. */
  howToRaise?(window: number, model: string): string
  readonly howToEnableTools?: string
  readonly usualPort?: string
  howToStart?(platform: NodeJS.Platform): string
  readonly howToListenOnNetwork?: string
}

export const positiveInteger = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) && (value as number) > 0 ? (value as number) : undefined

export function withWindow(value: unknown, more?: LoadedModel): LoadedModel | undefined {
  const window = positiveInteger(value)
  return window ? { ...more, window } : undefined
}

/** The objects in what should be a list. */
export const listed = <Entry>(value: Entry[] | undefined): Entry[] =>
  Array.isArray(value) ? value.filter((entry) => typeof entry === 'object' && entry !== null) : []

export const cardsOf = async (client: ServerClient): Promise<ModelCard[]> =>
  listed((await client.ask<{ data: ModelCard[] }>(`${client.baseUrl}/models`))?.data)

export const cardFor = async (
  client: ServerClient,
  model: string,
): Promise<ModelCard | undefined> => (await cardsOf(client)).find(({ id }) => id === model)

/** Recognises a server that signs every entry of its list. */
export const byOwner =
  (owner: string, server: Server): ServerKind['recognise'] =>
  async (_client, cards) =>
    cards.length && cards.every(({ owned_by }) => owned_by === owner) ? server : undefined
