/** Cuts a text down to a number of tokens: it keeps the ends and the lines that matter, and marks every gap. */
import { estimateText } from '../sizing/estimate.ts'
import { type Focus, fillerBeside, type Genre, relevantLines } from './relevance.ts'

const NUMBERED_LINE = /^ *(\d+)(?:: ?|\t|\| )/
const GAP_TOKENS = 14
const NOTE_TOKENS: Record<Genre, number> = { file: 60, output: 50, prose: 32 }

/** Shares of the room: for each end before anything else, and for the lines that matter with their context. */
const END_SHARE = 0.12
const RELEVANT_SHARE = 0.65
/** Enough of an end to show a heading, or a total. */
const SAMPLE_TOKENS = 45
const CONTEXT = [1, 2, -1, 3, 4, 5]
/** More than any room can hold. */
const MOST_HITS = 2000

export interface Cut {
  genre: Genre
  focus: Focus
  /** Room that the lines which matter leave is not filled with more of a log or a table. */
  isSparing?: boolean
  /** Of a log or a table, only the lines that matter or are unusual stay. */
  isBare?: boolean
  /** For a file: the number of the text's first line, and how to read others. */
  firstLine?: number
  howToRead?(firstLine: number, count: number): string
}

/** A line, or a part of a long one. */
interface Piece {
  text: string
  line: number
}

function piecesOf(text: string, tokens: number): Piece[] {
  const most = Math.round(Math.min(200, Math.max(20, tokens / 3)))
  const stretch = `.{${Math.round(most / 3)},${most}}`
  const part = new RegExp(`${stretch}[.!?。！？](?: |(?<=[^.]))|${stretch}[ ,]|.{1,${most}}`, 'gsu')
  return text.split('\n').flatMap((whole, line) => {
    const parts = whole.length > Math.max(most, tokens) ? (whole.match(part) ?? []) : [whole]
    return parts.map((piece) => ({ text: piece, line }))
  })
}

/** Which pieces stay. */
function choose(
  pieces: Piece[],
  tokens: number,
  { genre, focus, isSparing, isBare }: Cut,
): Set<number> {
  const kept = new Set<number>()
  let left = tokens
  const isMissing = (index: number): boolean => index in pieces && !kept.has(index)
  /** Keeps a piece if that leaves at least `floor` tokens. */
  const keep = (index: number, floor: number): boolean => {
    if (!isMissing(index)) return index in pieces
    const newGaps = Number(isMissing(index - 1)) + Number(isMissing(index + 1)) - 1
    const cost = estimateText(`${pieces[index]?.text}\n`) + newGaps * GAP_TOKENS
    if (left - cost < floor) return false
    left -= cost
    kept.add(index)
    return true
  }
  const keepRun = (end: 'start' | 'end', allowance: number): void => {
    const floor = Math.max(0, left - allowance)
    const [first, step] = end === 'start' ? [0, 1] : [pieces.length - 1, -1]
    // The outermost line is worth more than its share, since people put their question there.
    keep(first, Math.min(floor, left * 0.6))
    for (let index = first; keep(index, floor); ) index += step
  }

  const texts = pieces.map(({ text }) => text)
  const hits = relevantLines(texts, focus, genre).slice(0, MOST_HITS)
  const filler = isSparing ? fillerBeside(hits, texts) : undefined
  const unusual = filler?.flatMap((isFiller, index) => (isFiller ? [] : index)) ?? []
  if (filler && isBare) {
    for (const index of [...hits, ...unusual]) keep(index, 0)
    return kept
  }
  const endTokens = Math.min(tokens * END_SHARE, filler ? SAMPLE_TOKENS : tokens)
  keepRun('start', endTokens)
  keepRun('end', endTokens)
  const floor = Math.max(0, left - tokens * RELEVANT_SHARE)
  for (const hit of hits.slice(0, 3)) keep(hit, 0)
  const keepWithContext = (hit: number): void => {
    const wanted = CONTEXT.filter((offset) => Math.abs(offset) === 1 || !filler?.[hit + offset])
    if (keep(hit, floor)) wanted.every((offset) => keep(hit + offset, floor))
  }
  for (const hit of hits.slice(0, 3)) keepWithContext(hit)
  for (const hit of hits) keep(hit, floor)
  for (const hit of hits) keepWithContext(hit)
  if (filler) {
    for (const index of unusual) keep(index, 0)
    return kept
  }
  // A file is read on from where its start stops; a command's news is as likely at its end.
  keepRun('start', genre === 'file' ? left : left / 2)
  keepRun('end', left)
  return kept
}

/** Gives each line of the text its number in the file, or else in the text. */
function numbering(pieces: Piece[], { genre, firstLine = 1 }: Cut): (line: number) => number {
  const numbered = genre === 'file' ? pieces.slice(0, 8) : []
  const first = numbered.find(({ text }) => NUMBERED_LINE.test(text))
  const base = first ? Number(NUMBERED_LINE.exec(first.text)?.[1]) - first.line : firstLine
  return (line) => Math.max(1, base + line)
}

function noteOnFirstGap(missing: string, readOn: string | undefined, genre: Genre): string {
  if (genre === 'prose') return `[Cut to fit the context window: ${missing} are missing.]`
  if (genre === 'output')
    return `[Cut to fit the context window: ${missing} are missing. To see them, narrow the call, or save the output to a file.]`
  const advice = readOn ? `To go on, ${readOn}.` : 'Search the file for what you need.'
  return `[Cut to fit the context window: this is NOT the whole file. ${missing.replace(/^l/, 'L')} are missing. ${advice}]`
}

export function clip(text: string, tokens: number, cut: Cut): string {
  const whole = estimateText(text)
  if (whole <= tokens) return text
  const room = Math.max(0, tokens - NOTE_TOKENS[cut.genre])
  const pieces = piecesOf(text, room)
  const kept = choose(pieces, room, cut)
  const linesThatFit = Math.max(kept.size, cut.isSparing ? (0.8 * pieces.length * room) / whole : 0)
  const numberOf = numbering(pieces, cut)
  const lineOf = (index: number): number | undefined => pieces[index]?.line

  // Told how to read on, a tiny model takes it that the answer is not there.
  let isFirstGap = !cut.isBare
  const markGap = (from: number, to: number): string => {
    const isWholeLines = lineOf(from - 1) !== lineOf(from) && lineOf(to) !== lineOf(to + 1)
    const [first, last] = [numberOf(lineOf(from) ?? 0), numberOf(lineOf(to) ?? 0)]
    const characters = pieces.slice(from, to + 1).reduce((all, { text }) => all + text.length, 0)
    const missing = isWholeLines ? `lines ${first}-${last}` : `${characters} characters`
    if (!isFirstGap) return `[${missing} are missing]`
    isFirstGap = false
    const ofAll =
      isWholeLines && cut.genre !== 'file' ? ` of ${(pieces.at(-1)?.line ?? 0) + 1}` : ''
    const count = Math.min(last - first + 1, Math.ceil(linesThatFit * 0.9) || 1)
    const readOn = isWholeLines ? cut.howToRead?.(first, count) : undefined
    return noteOnFirstGap(missing + ofAll, readOn, cut.genre)
  }

  const lines: string[] = []
  let next = 0
  for (const index of [...kept].sort((a, b) => a - b)) {
    const goesOn = index === next && lineOf(index) === lineOf(index - 1)
    if (index > next) lines.push(markGap(next, index - 1))
    lines.push((goesOn ? lines.pop() : '') + (pieces[index] as Piece).text)
    next = index + 1
  }
  if (next < pieces.length) lines.push(markGap(next, pieces.length - 1))
  return lines.join('\n')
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
