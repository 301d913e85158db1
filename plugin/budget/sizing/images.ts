/** Images are not sent to be counted; each gets an allowance instead. */
import type { ChatRequest, Message } from '../../protocol/chat.ts'
import { isImage } from '../history/items.ts'

export function withoutImages(request: ChatRequest): { text: ChatRequest; images: number } {
  let images = 0
  const messages = request.messages.map((message): Message => {
    if (!Array.isArray(message.content) || !message.content.some(isImage)) return message
    const parts = message.content.filter((part) => !isImage(part))
    images += message.content.length - parts.length
    return { ...message, content: parts.length ? parts : '' }
  })
  return { text: { ...request, messages }, images }
}
