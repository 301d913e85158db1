import type { ReplyFault } from './fault.ts'
import type { RawCall } from './toolbox.ts'

/** What the stages found out about one reply. */
export class Findings {
  finishReason: string | undefined
  promptTokens: number | undefined
  completionTokens: number | undefined
  hasReasoning = false
  /** The UTF-8 size of the text and reasoning that the server sent. */
  bytes = 0
  /** The server's error, if one came inside the reply. */
  error: unknown
  /** The host has had text that is neither blank nor reasoning. */
  answered = false
  /** The first of the calls that the host was given. */
  firstCall: RawCall | undefined
  rescued = 0
  mended = 0
  /** What the model must be told in the next step. */
  readonly followUps: string[] = []
  /** One for each call that does not run. */
  readonly faults: ReplyFault[] = []
}
