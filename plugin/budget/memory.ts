/** Remembers how recent conversations were reduced, so that their next request starts with the same tokens. */
import type { Message } from '../protocol/chat.ts'
import type { Choices } from './draft.ts'
import type { Change } from './history/files.ts'
import type { Item } from './history/items.ts'
import type { Preamble } from './preamble/preamble.ts'
import { Recent } from './recent.ts'
import { sum } from './sizing/estimate.ts'

/** About sixty conversations of 128,000 tokens. */
const MOST_CHARACTERS = 32_000_000

/** What the model's calls showed that it needs to see. */
export interface Wanted {
  tools: string[]
  changes: Change[]
}

export interface Remembered {
  /** Each message after the system's, as JSON. */
  keys: string[]
  items: Item[]
  preamble: Preamble
  choices: Choices
  /** The room that the reply was given. */
  reply: number
  wanted: Wanted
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
  private readonly conversations = new Recent<Remembered>(MOST_CHARACTERS)

  /** A conversation that was rewound to before its last reduction starts afresh, since it may now fit whole. */
  recall(messages: Message[]): Recollection {
    const keys = messages.map((message) => JSON.stringify(message))
    let best: Pick<Recollection, 'known' | 'earlier'> = { known: 0 }
    for (const earlier of this.conversations.values) {
      const known = commonLength(earlier.keys, keys)
      if (known <= best.known || known < earlier.keys.length - 2) continue
      const lastReduced = earlier.items.findLast(({ form }) => form !== 'whole')?.position ?? -1
      if (known > lastReduced) best = { known, earlier }
    }
    const items = (best.earlier?.items ?? []).filter(({ position }) => position < best.known)
    return { ...best, keys, items: items.map((item) => ({ ...item })) }
  }

  keep(conversation: Remembered): void {
    const isSuperseded = ({ keys }: Remembered): boolean =>
      commonLength(keys, conversation.keys) === keys.length
    const characters = sum(conversation.keys, ({ length }) => length)
    this.conversations.add(conversation, characters, isSuperseded)
  }
}
