import type { Fetch } from '../servers/client.ts'

/** Returns what undoes it. If another wrapper has gone on top by then, ours stays in the chain and does nothing. */
export function wrapGlobalFetch(wrap: (next: Fetch) => Fetch): () => void {
  const original = globalThis.fetch
  let current = wrap(original)
  // Bun keeps functions such as `preconnect` on fetch.
  const wrapper: Fetch = Object.assign((...call: Parameters<Fetch>) => current(...call), original)
  globalThis.fetch = wrapper
  return () => {
    current = original
    if (globalThis.fetch === wrapper) globalThis.fetch = original
  }
}
