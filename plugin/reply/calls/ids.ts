/**
 * A stored ID is a random prefix followed by the server's own ID. Hosts keep these in history for good,
 * so every later release must still recognise this form.
 */
import type { ChatRequest, Message } from '../../protocol/chat.ts'

const PREFIX = /^tg[0-9a-z]{8}_/
const PREFIX_VALUES = 36n ** 8n

/** Stands in for an ID that the server left out. Nine letters or digits suit even Mistral's templates. */
export const MISSING_ID = 'call00000'

/** Eleven characters, so that OpenAI's 29-character IDs stay within its limit of 40; 41 random bits. */
export function newPrefix(): string {
  const [random = 0n] = crypto.getRandomValues(new BigUint64Array(1))
  return `tg${(random % PREFIX_VALUES).toString(36).padStart(8, '0')}_`
}

export function serverIdOf(storedId: string): string {
  return storedId.replace(PREFIX, '')
}

export function isMistralShaped(id: string): boolean {
  return /^[A-Za-z0-9]{9}$/.test(id)
}

/** Random, as opposed to counted like `call_0` and `functions.read:0`. */
export const isUniqueId = (id: string): boolean =>
  id.length >= 8 && !/(?:^|[^A-Za-z0-9]|call)\d{1,6}$/.test(id)

/** The nth stand-in for a repeated ID, in the shape that its server expects. */
function variantOf(id: string, nth: number): string {
  const numbered = isMistralShaped(id) ? null : /^(.*[^A-Za-z0-9]|)(\d{1,8})$/.exec(id)
  if (numbered) return `${numbered[1]}${Number(numbered[2]) + nth}`
  const tail = nth.toString(36)
  return id.slice(0, -tail.length) + tail
}

/** Earlier calls keep their IDs, so a growing conversation keeps its prefix in the server's cache. */
function distinctIds(): (id: string) => string {
  const taken = new Set<string>()
  const repeats = new Map<string, number>()
  return (id) => {
    let nth = repeats.get(id) ?? 0
    let distinct = id
    while (taken.has(distinct)) distinct = variantOf(id, ++nth)
    repeats.set(id, nth)
    taken.add(distinct)
    return distinct
  }
}

/** Gives the server back its own IDs, distinct within the request. Returns the same object if nothing changes. */
export function restoreIds(request: ChatRequest): ChatRequest {
  const distinct = distinctIds()
  // History from before the guard can repeat an ID within a step; its results then pair up in order.
  let awaitingResult = new Map<string, string[]>()
  let changed = false
  const replace = (storedId: string, id: string = serverIdOf(storedId)): string => {
    changed ||= id !== storedId
    return id
  }

  const messages = request.messages.map((message): Message => {
    const restored = { ...message }
    if (typeof message.tool_call_id === 'string') {
      restored.tool_call_id = replace(
        message.tool_call_id,
        awaitingResult.get(message.tool_call_id)?.shift(),
      )
    }
    if (message.tool_calls?.length) {
      awaitingResult = new Map()
      restored.tool_calls = message.tool_calls.map((call) => {
        const storedId = call.id ?? ''
        const id = replace(storedId, distinct(serverIdOf(storedId) || MISSING_ID))
        awaitingResult.set(storedId, [...(awaitingResult.get(storedId) ?? []), id])
        return { ...call, id }
      })
    }
    if (Array.isArray(message.reasoning_details)) {
      restored.reasoning_details = message.reasoning_details.map((detail) =>
        detail?.id
          ? { ...detail, id: replace(detail.id, awaitingResult.get(detail.id)?.[0]) }
          : detail,
      )
    }
    return restored
  })
  return changed ? { ...request, messages } : request
}
