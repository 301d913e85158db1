import { isMistralShaped, serverIdOf } from '../../reply/calls/ids.ts'
import type { StoredMessage } from './host.ts'

/**
 * For a Mistral model OpenCode cuts each ID to nine characters before the wrapper sees it, which would leave only
 * our prefix. So IDs of that shape lose the prefix earlier, in the copy of the history that the request is built from.
 */
export function restoreShortIds(messages: StoredMessage[]): void {
  const taken = new Set<string>()
  for (const part of messages.flatMap(({ parts }) => parts)) {
    const id = serverIdOf(part.callID ?? '')
    if (!isMistralShaped(id) || taken.has(id)) continue
    taken.add(id)
    part.callID = id
  }
}
