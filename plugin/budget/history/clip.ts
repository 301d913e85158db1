/** Cuts a text down to a number of tokens, by whole lines, and says in the text what is missing. */
import { estimateText, MOST_CHARACTERS_PER_TOKEN } from '../sizing/estimate.ts'

const NUMBERED_LINE = /^ *(\d+)(?:: ?|\t|\| )/
const NOTE_TOKENS = 60

/** How many of the lines, taken in order, fit. */
function countFitting(lines: string[], tokens: number): number {
  let left = tokens
  const over = lines.findIndex((line) => {
    left -=
      line.length > left * MOST_CHARACTERS_PER_TOKEN
        ? Number.POSITIVE_INFINITY
        : estimateText(`${line}\n`)
    return left < 0
  })
  return over < 0 ? lines.length : over
}

/** The longest start or end of one line that fits, in whole characters. */
function partOfLine(line: string, tokens: number, side: 'start' | 'end'): string {
  const take = (length: number): string =>
    side === 'start' ? line.slice(0, length) : line.slice(line.length - length)
  let length = Math.max(0, Math.min(line.length, Math.floor(tokens * MOST_CHARACTERS_PER_TOKEN)))
  while (length > 0 && estimateText(take(length)) > tokens) length = Math.floor(length * 0.9)
  return take(length).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, '')
}

/** A file read with line numbers keeps its start, so that the model can go on from an offset. */
function clipNumbered(lines: string[], tokens: number): string | undefined {
  const numbers = lines.map((line) => Number(NUMBERED_LINE.exec(line)?.[1] ?? Number.NaN))
  const first = numbers.findIndex((number) => number >= 0)
  const last = numbers.findLastIndex((number) => number >= 0)
  if (first < 0 || first > 5 || last - first !== Number(numbers[last]) - Number(numbers[first]))
    return undefined
  if (lines.length - last > 6) return undefined

  const kept = Math.max(first, Math.min(last, countFitting(lines, tokens)))
  const [from, to] = [Number(numbers[kept]), numbers[last]]
  if (kept > first) {
    const note = `[Cut to fit the context window: this is NOT the whole file. Lines ${from}-${to} are missing. To go on, call read with offset=${from} and limit=${kept - first}.]`
    return [...lines.slice(0, kept), note].join('\n')
  }
  const head = lines.slice(0, first).join('\n')
  const start = partOfLine(lines[first] ?? '', tokens - estimateText(head), 'start')
  return `${head}\n${start}\n[Cut to fit the context window: this is NOT the whole file. Line ${from} is incomplete and all later lines are missing. Search with grep, or call read with offset=${from + 1}.]`
}

/** Keeps the start and the end, where commands put their errors and people their questions. */
function clipMiddle(text: string, lines: string[], tokens: number, advice: string): string {
  const head = countFitting(lines, tokens / 2)
  const headText = lines.slice(0, head).join('\n')
  const tail = countFitting(lines.slice(head + 1).reverse(), tokens - estimateText(headText))
  const tailText = lines.slice(lines.length - tail).join('\n')
  if (estimateText(headText + tailText) >= tokens / 8) {
    const note = `[Cut to fit the context window: lines ${head + 1}-${lines.length - tail} of ${lines.length} are missing. ${advice}]`
    return [headText, note, tailText].filter(Boolean).join('\n')
  }
  const [start, end] = [
    partOfLine(text, tokens * 0.7, 'start'),
    partOfLine(text, tokens * 0.3, 'end'),
  ]
  const missing = text.length - start.length - end.length
  return `${start}\n[Cut to fit the context window, inside a long line: ${missing} characters are missing. ${advice}]\n${end}`
}

export function clipOutput(text: string, tokens: number): string {
  if (estimateText(text) <= tokens) return text
  const lines = text.split('\n')
  const room = Math.max(0, tokens - NOTE_TOKENS)
  const advice = 'To see them, narrow the call, or save the output to a file and read it in parts.'
  return clipNumbered(lines, room) ?? clipMiddle(text, lines, room, advice)
}

export function clipProse(text: string, tokens: number): string {
  if (estimateText(text) <= tokens) return text
  return clipMiddle(
    text,
    text.split('\n'),
    Math.max(0, tokens - NOTE_TOKENS * 0.7),
    'Ask if you need them.',
  )
}

/** The largest size that each may keep so that all together take at most `total`. */
export function fairShare(sizes: number[], total: number): number {
  let left = total
  const ascending = sizes.toSorted((a, b) => a - b)
  for (const [index, size] of ascending.entries()) {
    const share = left / (ascending.length - index)
    if (size > share) return Math.max(0, Math.floor(share))
    left -= size
  }
  return Number.POSITIVE_INFINITY
}
