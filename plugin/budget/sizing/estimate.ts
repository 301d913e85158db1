/**
 * Estimates tokens without a tokenizer, to choose what to cut. The server has the last word where it can count.
 * A character's cost depends on its class and the class before it; the costs were fitted to Qwen's tokenizer.
 */
import { argumentsOfCall, type Message, nameOfCall, textOf } from '../../protocol/chat.ts'

const [LOWER, UPPER, DIGIT, SPACE, NEWLINE, MARK, HANZI, ALPHABETIC, OTHER] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8,
]

/** Hundredths of a token. A row is the class before, a column the class of the character. */
// biome-ignore format: a table
const COSTS = Uint8Array.of(
  //a    A    0   ' '  \n    .   中   я   other
    1, 128, 117,   0,  22,  80,  78,  45, 115, // a
   32,  69, 117,   0,  22,  80,  78,  45, 115, // A
   76, 120, 100,   0,  22,  80,  78,  45, 115, // 0
  100, 120, 250,  25,  22,  80,  78,  45, 115, // ' '
  100, 120, 117,   0,  10,  80,  78,  45, 115, // \n
   67, 120, 117,   0,  22,  26,  78,  45, 115, // .
  100, 120, 117,   0,  22,  80,  78,  45, 115, // 中
   50, 120, 117,   0,  22,  80,  78,  45, 115, // я
  100, 120, 117,   0,  22,  80,  78,  45, 115, // other
)

const CLASSES = new Uint8Array(0x10000)
  .fill(OTHER)
  .fill(SPACE, 0, 0x21)
  .fill(NEWLINE, 0x0a, 0x0b)
  .fill(MARK, 0x21, 0x80)
  .fill(DIGIT, 0x30, 0x3a)
  .fill(UPPER, 0x41, 0x5b)
  .fill(LOWER, 0x61, 0x7b)
  .fill(ALPHABETIC, 0xc0, 0x700)
  .fill(HANZI, 0x4e00, 0xa000)

/** No vocabulary packs more than this into a token for long, even in a run of one letter. */
export const MOST_CHARACTERS_PER_TOKEN = 8

export const MESSAGE_OVERHEAD = 6
const CALL_OVERHEAD = 16
const RESULT_OVERHEAD = 6

export const REASONING_FIELDS = ['reasoning', 'reasoning_content', 'reasoning_text']

export function estimateText(text: string): number {
  let hundredths = 0
  let before = NEWLINE
  for (let at = 0; at < text.length; at++) {
    const current = CLASSES[text.charCodeAt(at)] as number
    hundredths += COSTS[before * 9 + current] as number
    before = current
  }
  return Math.ceil(Math.max(hundredths / 100, text.length / MOST_CHARACTERS_PER_TOKEN))
}

export function estimateReasoning(message: Message): number {
  const reasoning = REASONING_FIELDS.map((field) => message[field]).find(
    (text) => text && typeof text === 'string',
  )
  return estimateText((reasoning as string | undefined) ?? '')
}

/** Text, calls and reasoning. Images have their own allowance. */
export function estimateMessage(message: Message): number {
  let tokens = MESSAGE_OVERHEAD + estimateText(textOf(message)) + estimateReasoning(message)
  for (const call of message.tool_calls ?? []) {
    tokens += CALL_OVERHEAD + estimateText(nameOfCall(call)) + estimateText(argumentsOfCall(call))
  }
  return tokens + (message.role === 'tool' ? RESULT_OVERHEAD : 0)
}

export const estimateJson = (value: unknown): number => estimateText(JSON.stringify(value))

export function sum<Item>(items: readonly Item[], size: (item: Item) => number): number {
  return items.reduce((total, item) => total + size(item), 0)
}
