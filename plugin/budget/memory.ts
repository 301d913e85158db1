/** Remembers how recent conversations were reduced, so that their next request starts with the same tokens. */
import type { Message } from '../protocol/chat.ts'
import type { Item } from './history/items.ts'
import type { Preamble } from './preamble/preamble.ts'

const CONVERSATIONS = 16

export interface Remembered {
  /** Each message after the system's, as JSON. */
  keys: string[]
  items: Item[]
  preamble: Preamble
  depth: number
}

export interface Recollection {
  keys: string[]
  /** Copies of the items of the first `known` messages. */
  items: Item[]
  known: number
  earlier?: Remembered
}

function commonLength(a: string[], b: string[]): number {
  const different = a.findIndex((key, index) => key !== b[index])
  return different < 0 ? a.length : different
}

export class Memory {
  private conversations: Remembered[] = []

  /** A conversation that was rewound to before its last reduction starts afresh, since it may now fit whole. */
  recall(messages: Message[]): Recollection {
    const keys = messages.map((message) => JSON.stringify(message))
    let best: Pick<Recollection, 'known' | 'earlier'> = { known: 0 }
    for (const earlier of this.conversations) {
      const known = commonLength(earlier.keys, keys)
      const lastReduced = earlier.items.findLast(({ form }) => form !== 'whole')?.position ?? -1
      if (known > best.known && known >= Math.max(lastReduced + 1, earlier.keys.length - 2))
        best = { known, earlier }
    }
    const items = (best.earlier?.items ?? []).filter(({ position }) => position < best.known)
    return { ...best, keys, items: items.map((item) => ({ ...item })) }
  }

  keep(conversation: Remembered): void {
    const isSuperseded = ({ keys }: Remembered): boolean =>
      commonLength(keys, conversation.keys) === keys.length
    this.conversations = [conversation, ...this.conversations.filter((old) => !isSuperseded(old))]
    this.conversations.splice(CONVERSATIONS)
  }
}
