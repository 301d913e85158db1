/** Finds the lines of a text that matter: failures, rules, and those that hold a name that is being looked for. */

/** Names, each with its weight. */
export type Focus = ReadonlyMap<string, number>

const TERM =
  /([\u3040-\u30ff\u4e00-\u9fff]+)|[\w\u00c0-\u1fff\uac00-\ud7af]+(?:[.-][\w\u00c0-\u1fff]+)*/g
const COMMON_WORDS = new Set(
  `the and for with that this what which where when who why how are was were has have had does did not but from into
  then than them they its you your our can could would should will please tell show all any each every there here
  about out file line read`.split(/\s+/),
)

const FAILURE =
  /\b(?:FAIL(?:ED|URES?)?|ERROR|FATAL|CRITICAL|Traceback)\b|\bERR!|\w(?:Error|Exception):|^[ \t]*(?:not ok|panic:|fatal:|[✗✖✕×●] )|\b[Ee]rror(?: \w+\d|\[\w+\])?:|\b[1-9]\d* fail(?:ed|ing|ures?)\b|^make.*\*\*\*|command not found|Segmentation fault/m
const TROUBLE = /\b(?:fail(?:s|ed|ure)?|error|exception|denied|refused|timed out)\b|错误|失败|异常/i
const SUCCESS = /^\s*(?:ok\b|pass|[✓✔√])/i
const RULE =
  /\b(?:never|always|must|do not|don't|only|avoid|make sure|important|remember)\b|不要|不得|禁止|必须|切勿|务必|只能/i

/** The start and the end of a long message hold what its writer wants; the middle is what they pasted. */
const END_CHARACTERS = 800

export const showsFailure = (text: string): boolean => FAILURE.test(text)

export const isCommonWord = (word: string): boolean =>
  COMMON_WORDS.has(word) || /^[a-z]{0,2}$/.test(word)

export const statesRule = (text: string): boolean => RULE.test(text)

function termsOf(text: string): Set<string> {
  const terms = new Set<string>()
  for (const [term, unspaced] of text.toLowerCase().matchAll(TERM)) {
    // Chinese and Japanese mark no words, so each pair of characters counts as one.
    if (unspaced) for (let at = 1; at < term.length; at++) terms.add(term.slice(at - 1, at + 1))
    else for (const piece of [term, ...term.split(/[._-]/)]) terms.add(piece)
  }
  return terms
}

export const endsOf = (text: string): string =>
  text.length > 2 * END_CHARACTERS
    ? `${text.slice(0, END_CHARACTERS)} ${text.slice(-END_CHARACTERS)}`
    : text

export function focusOn(text: string, weight: number): Focus {
  const names = [...termsOf(endsOf(text))].filter((term) => term.length > 1 && !isCommonWord(term))
  return new Map(names.map((name) => [name, /[\d._-]/.test(name) ? weight * 2 : weight]))
}

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

/** A name tells the more, the fewer lines hold it. */
function scoreNames(lines: string[], focus: Focus): number[] {
  const held = lines.map((line) => [...termsOf(line)].filter((term) => focus.has(term)))
  const counts = tally(held.flat())
  const tooCommon = Math.max(4, lines.length / 5)
  return held.map((names) =>
    names.reduce((score, name) => {
      const count = counts.get(name) ?? 1
      return count >= tooCommon ? score : score + (focus.get(name) ?? 0) / count
    }, 0),
  )
}

const shapeOf = (line: string): string => line.replace(/\d+/g, '')

/**
 * For a log or a table, in which nearly all lines differ from many others only in their numbers: which those are.
 * Nothing unless some line stands out, as a hit or by its shape.
 */
export function fillerBeside(hits: number[], lines: string[]): boolean[] | undefined {
  const shapes = lines.map(shapeOf)
  const counts = tally(shapes)
  if (counts.size >= lines.length / 10) return undefined
  const filler = shapes.map((shape) => (counts.get(shape) ?? 0) >= lines.length / 10)
  const amid = filler.slice(filler.indexOf(true), filler.lastIndexOf(true))
  return hits.length || amid.includes(false) ? filler : undefined
}

/** One line that is unlike the rest counts for more than a hundred that differ only in their numbers. */
function scoreUnusual(lines: string[], weigh: (line: string) => number): number[] {
  const weights = lines.map(weigh)
  const shapes = lines.map((line, index) => (weights[index] ? shapeOf(line) : ''))
  const counts = tally(shapes)
  const seen = new Set<string>()
  return shapes.map((shape, index) => {
    const isFirst = !seen.has(shape)
    seen.add(shape)
    return ((weights[index] ?? 0) * (isFirst ? 1 : 0.1)) / Math.log2(1 + (counts.get(shape) ?? 1))
  })
}

export type Genre = 'file' | 'output' | 'prose'

function weighTrouble(line: string, genre: Genre): number {
  if (SUCCESS.test(line)) return 0
  if (showsFailure(line)) return 20
  // Source code is full of the word "error".
  return genre !== 'file' && TROUBLE.test(line) ? 1 : 0
}

const ranked = (scores: number[]): number[] =>
  scores
    .flatMap((score, index) => (score > 0 ? index : []))
    .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))

/** The indexes of the lines that matter, best first. The reasons take turns, so that none crowds out another. */
export function relevantLines(lines: string[], focus: Focus, genre: Genre): number[] {
  const lists = [
    genre === 'prose' ? scoreUnusual(lines, (line) => Number(statesRule(line))) : [],
    scoreNames(lines, focus),
    scoreUnusual(lines, (line) => weighTrouble(line, genre)),
  ].map(ranked)
  const turns = Math.max(...lists.map(({ length }) => length))
  const inTurn = Array.from({ length: turns }, (_, turn) =>
    lists.flatMap((list) => list[turn] ?? []),
  )
  return [...new Set(inTurn.flat())]
}
