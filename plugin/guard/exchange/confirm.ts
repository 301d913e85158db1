/**
 * Settles a suspicion of truncation by experiment: words are added to the request, and usage must grow with them.
 * Behind a gateway nothing else can count, so these requests run the model, for one token that nobody sees.
 */
import type { ChatRequest } from '../../protocol/chat.ts'
import { withMoreContent } from '../../protocol/notes.ts'
import type { ServerClient } from '../../servers/client.ts'
import { readOverflow } from '../../servers/overflow.ts'
import { type Evidence, type Suspicion, windowRevealedBy } from '../truncation.ts'
import { promptTokensIn } from './listener.ts'

const SOME_TOKENS = 16

/** A window that is known within this share is not worth another prompt. */
const CLOSE_ENOUGH = 1.2

/** Joining the padding to a message can change the count by this much. */
const JOINT_TOKENS = 3

export type Verdict =
  /** `proven` is the largest prompt that the server read. */
  | { is: 'whole'; proven: number }
  /** The window is at least `from`, and less than `below`. */
  | { is: 'truncated'; from: number; below: number }
  /** Its usage is the same whatever it is sent. */
  | { is: 'uncounted' }
  | { is: 'unknown' }

/** Each " a" is a token. */
function padded(request: ChatRequest, at: number, tokens: number): ChatRequest {
  const messages = request.messages.map((message, index) =>
    index === at ? withMoreContent(message, `a${' a'.repeat(tokens)}`) : message,
  )
  return { ...request, messages }
}

async function usageOf(
  client: ServerClient,
  request: ChatRequest,
): Promise<number | 'refused' | undefined> {
  const { stream_options: _options, max_completion_tokens: _cap, ...rest } = request
  const body = { ...rest, stream: false, max_tokens: 1 }
  const { ok, text } = await client.send(`${client.baseUrl}/chat/completions`, body, {})
  if (ok) return promptTokensIn(text)
  return readOverflow(text)?.window ? 'refused' : undefined
}

/** The messages that go first: the task, and before it a system prompt that is sent under another role. */
function firstToGo({ messages }: ChatRequest): number[] {
  const places = ['developer', 'user'].map((role) =>
    messages.findIndex((message) => message.role === role),
  )
  return places.filter((at) => at >= 0)
}

export async function confirm(
  client: ServerClient,
  { sent, reported, cuts }: Evidence,
  { below }: Suspicion,
): Promise<Verdict> {
  // Words at the end keep the server's cache. If there is room for them, there was room for what might be missing.
  const room = below - reported + SOME_TOKENS
  const longer = await usageOf(client, padded(sent, sent.messages.length - 1, room))
  if (longer === 'refused') return { is: 'whole', proven: reported }
  if (longer === undefined) return { is: 'unknown' }
  if (longer >= reported + room - JOINT_TOKENS) return { is: 'whole', proven: longer }

  const wasCutMidway = longer === reported
  if (!wasCutMidway && (await readsStart(client, sent, reported)))
    return { is: 'whole', proven: reported }
  if (!cuts) {
    const least = await usageOf(client, greeting(sent))
    if (typeof least !== 'number') return { is: 'unknown' }
    if (least >= reported) return { is: 'uncounted' }
  }
  const revealed = wasCutMidway ? windowRevealedBy(reported) : undefined
  if (revealed) return exactly(revealed)
  const from = Math.max(reported, longer)
  return narrowed(client, sent, from, Math.max(reported + room, from + 1))
}

const exactly = (window: number): Verdict => ({ is: 'truncated', from: window, below: window + 1 })

const greeting = ({ model }: ChatRequest): ChatRequest => ({
  model,
  messages: [{ role: 'user', content: '.' }],
})

/** After large messages were dropped the range is wide. One message that is too long by itself is cut to the window. */
async function narrowed(
  client: ServerClient,
  sent: ChatRequest,
  from: number,
  below: number,
): Promise<Verdict> {
  const usage =
    below > from * CLOSE_ENOUGH
      ? await usageOf(client, padded(greeting(sent), 0, below))
      : undefined
  if (typeof usage !== 'number' || usage >= below) return { is: 'truncated', from, below }
  const revealed = windowRevealedBy(usage) ?? 0
  return revealed >= from
    ? exactly(revealed)
    : { is: 'truncated', from: Math.max(from, usage), below }
}

/** Words in a message that was dropped add nothing. */
async function readsStart(
  client: ServerClient,
  sent: ChatRequest,
  reported: number,
): Promise<boolean> {
  for (const at of firstToGo(sent)) {
    const usage = await usageOf(client, padded(sent, at, SOME_TOKENS))
    if (typeof usage === 'number' && usage <= reported) return false
  }
  return true
}
