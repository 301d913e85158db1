/** What the patched adapter and the plugin tell each other. They may come from different releases. */
export interface Switches {
  /** A patched adapter is loaded in this process, so nothing else may repair its calls. */
  adapterLoaded?: boolean
  /** The user's settings turn call repair off. */
  repairOff?: boolean
}

export function switches(): Switches {
  const shared = globalThis as Record<symbol, Switches | undefined>
  const key = Symbol.for('toolcall-guard')
  shared[key] ??= {}
  return shared[key]
}

export function isTurnedOff(): boolean {
  return globalThis.process?.env.TOOLCALL_GUARD?.trim().toLowerCase() === 'off'
}
