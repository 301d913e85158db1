import { isMistralShaped, serverIdOf } from '../../reply/calls/ids.ts'

/**
 * For a Mistral model OpenCode turns each ID into nine characters before the guard sees it, which would lose the
 * server's own. So IDs of that shape lose the prefix earlier, in the copy of the history that the request is built from.
 */
export function restoreShortIds<Key extends string>(
  parts: Partial<Record<Key, string>>[],
  key: Key,
): void {
  const storedAs = new Map<string, string>()
  for (const part of parts) {
    const stored = part[key] ?? ''
    const id = serverIdOf(stored)
    if (!isMistralShaped(id) || (storedAs.get(id) ?? stored) !== stored) continue
    storedAs.set(id, stored)
    part[key] = id
  }
}
