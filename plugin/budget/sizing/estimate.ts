/**
 * Estimates tokens without a tokenizer, to choose what to cut. The server has the last word where it can count.
 * A character's cost depends on its class and the class before it; the costs were fitted to Qwen's tokenizer.
 */
import {
  argumentsOfCall,
  type Message,
  nameOfCall,
  reasoningOf,
  textOf,
} from '../../protocol/chat.ts'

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

/** The least that any tokenizer spends. They all start a token at each word and number. */
// biome-ignore format: a table
const LEAST_COSTS = Uint8Array.of(
  //a    A    0   ' '  \n    .   中   я   other
    0,   0,  30,   0,   0,   0,  25,   0,  15, // a
    0,   0,  30,   0,   0,   0,  25,   0,  15, // A
   30,  30,  20,   0,   0,   0,  25,   0,  15, // 0
   90,  90,  90,   0,   0,  50,  25,  90,  15, // ' '
   90,  90,  90,   0,   0,   0,  25,  90,  15, // \n
   70,  70,  90,   0,   0,   0,  25,  70,  15, // .
   50,  50,  50,   0,   0,   0,  25,   0,  15, // 中
    0,   0,  50,   0,   0,   0,  25,   0,  15, // я
   50,  50,  50,   0,   0,   0,  25,   0,   5, // other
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
  .fill(HANZI, 0x3040, 0x3100)
  .fill(HANZI, 0x4e00, 0xa000)
  .fill(HANZI, 0xac00, 0xd7b0)

/** Only padding, such as a run of spaces or dashes, packs more than the first into a token. */
const USUAL_MOST_CHARACTERS_PER_TOKEN = 8
const MOST_CHARACTERS_PER_TOKEN = 128

export const MESSAGE_OVERHEAD = 6
const CALL_OVERHEAD = 16
const RESULT_OVERHEAD = 6

function costOf(text: string, costs: Uint8Array): number {
  let hundredths = 0
  let before = NEWLINE
  for (let at = 0; at < text.length; at++) {
    const current = CLASSES[text.charCodeAt(at)] as number
    hundredths += costs[before * 9 + current] as number
    before = current
  }
  return hundredths / 100
}

export const estimateText = (text: string): number =>
  Math.ceil(Math.max(costOf(text, COSTS), text.length / USUAL_MOST_CHARACTERS_PER_TOKEN))

/** A text takes at least this, so a server need not be asked about one that is far too large. */
export const leastTokens = (text: string): number =>
  Math.floor(Math.max(costOf(text, LEAST_COSTS), text.length / MOST_CHARACTERS_PER_TOKEN))

export const estimateReasoning = (message: Message): number => estimateText(reasoningOf(message))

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
