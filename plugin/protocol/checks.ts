/** What the budget may say of a call before it runs. */
import type { JsonObject } from './json.ts'

export interface Detour {
  tool: string
  input: JsonObject
  /** For the request that follows it. */
  note?: string
}

export interface CallChecks {
  /**
   * What to tell the model if a call rests on something that its request hid from it.
   * The conversation's next fit then shows that thing.
   */
  objectTo(tool: string, input: JsonObject): string | undefined
  /** A call to run in this one's place. */
  detourFor(tool: string, input: JsonObject): Detour | undefined
  /** The call that the request asked for. It stands in for one that the server dropped. */
  lostCall?: Detour
  /** Why a call cannot be trusted, for the user. The model is not asked again. */
  doubtOf(tool: string, input: JsonObject): string | undefined
  /** Why a call would spoil a file, for both the model and the user. */
  harmOf(tool: string, input: JsonObject): string | undefined
}
