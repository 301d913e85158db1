/** Adds words to a request without breaking a template's rules on the order of roles. */
import type { ChatRequest, ContentPart, Message } from './chat.ts'

const partsOf = (content: Message['content']): ContentPart[] =>
  Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]

export function withMoreContent(message: Message, content: Message['content']): Message {
  if (!content) return message
  if (!message.content) return { ...message, content }
  const plain = typeof message.content === 'string' && typeof content === 'string'
  return {
    ...message,
    content: plain
      ? `${message.content}\n\n${content}`
      : [...partsOf(message.content), ...partsOf(content)],
  }
}

/** Puts a note at the very end, so that all before it stays in the server's cache. */
export function withNote(request: ChatRequest, note: string, standsAlone = false): ChatRequest {
  const last = request.messages.at(-1)
  const messages =
    last?.role === 'user' || (last?.role === 'tool' && !standsAlone)
      ? request.messages.with(-1, withMoreContent(last, note))
      : [...request.messages, { role: 'user', content: note }]
  return { ...request, messages }
}
