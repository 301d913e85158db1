import type { Fit } from '../budget/fit.ts'
import type { Declared } from './model.ts'

/** What the host knows of a request. */
export interface Route {
  /** False for a host's built-in cloud provider. */
  selfHosted: boolean
  /** The host's ID for the conversation. */
  session?: string
  /** How long the host waits for text before it gives a reply up. */
  idleTimeoutMs?: number
  /** The request does not pass a patched adapter, even if one is loaded. */
  skipsAdapter?: boolean
  declared(model: string): Declared
  /** Told of each request under the budget; `fit` is missing when the window is unknown. */
  onFit?(fit: Fit | undefined, model: string): void
}
