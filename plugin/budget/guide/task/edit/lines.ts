/** Adds or removes the line that the user spells out. Each function gives the file's new text, or nothing if in doubt. */
import { isCommonWord } from '../../../history/relevance.ts'
import { wordsOf } from '../mood.ts'
import { cue, FILE, MARK, type Phrase, QUOTE } from '../phrase.ts'
import { stemsIn } from '../terms.ts'
import { textToWrite } from '../text.ts'
import { occurrencesOf } from './occurrences.ts'
import { opensBlock } from './settings.ts'
import { GIVES_VALUE } from './wanted.ts'

const ADDS = cue(
  String.raw`\b(?:add|append|prepend|insert|put|stick|tack|write)\b`,
  '加|插|补|写[上入]',
)
const AT_END = /\b(?:append|end|bottom|last|final)\b|追加|末|最后|结尾|底部/i
const AT_TOP = /\b(?:prepend|top|start|beginning|first line)\b|开头|顶部|最[前上]|第一行|首行/i
const ANCHOR = String.raw`(${MARK}|[\w-]+|(?<=在)\p{Script=Han}+?)`
const BELOW = String.raw`\b(?:after|below|under|beneath|between) (?:the )?(?:line )?${ANCHOR}|(?<!${FILE} ?)(?!${FILE})${ANCHOR} ?(?:[这那]一?行)?的?(?:后面|之后|下面|下方|后)`
const ABOVE = String.raw`\b(?:before|above) (?:the )?(?:line )?${ANCHOR}|(?!${FILE})${ANCHOR} ?(?:[这那]一?行)?的?(?:前面|之前|上面|上方)`
const ELSEWHERE =
  /\b(?:between|section|block|second|third|alphabetical\w*|sorted|order|each|every|array|line \d)\b|之间|[^最][后前下上]面|第[二三四\d]|每/i
/** In any other file, the end is no place for a new item. */
const LIST_FILE = /(?:^|\/)\.?[\w-]+$|\.(?:txt|md|list|csv|tsv|env)$/
const TO_THE_FILE = cue(
  String.raw`\b(?:to|into|on) (?:(?:the|our|my) (?:\w+ )?(?:list (?:in|at) )?)?${FILE}|\b(?:line|entry|item|row)\b`,
  `[到进] ?${FILE}|${FILE} ?(?:文件)?[里中]?面?再?[添追新]?[加增补]|一[行条项]`,
)
const LEAD = /^\s*(?:[-*] (?:\[ \] )?)?/

const REMOVES = cue(
  String.raw`\b(?:remove|delete|drop|get rid of|take\b.*\bo(?:ut|ff))\b`,
  '删|去掉|移除',
)
const REMOVED = String.raw`\b(?:remove|delete|drop|rid of|take) (?:th(?:e|at) )?(?:line |entry |item )?(?:(?:with|for|about|containing|that says|saying) )?(?!${FILE})(${MARK}|[\w.=-]*\w(?: (?!from|in\b|out|off|line|entry|item|setting)\w+){0,2})|(?:删[除掉]|去掉|移除|把|的) ?(?!${FILE})(${MARK}|[\w.=-]+)`
const BY_PLACE =
  /\b(?:after|before|above|below|under|except|(?:from|in|of) th\w+ (?:\w+ )?line)\b|[前后上下]面|行[里中的末尾]|除了/i
const WHOLE_LINE = /\b(?:line|entry|item|row|setting)\b|行|[这那]一?[条项]/i

const linesWith = (text: string, lines: string[]): number[] =>
  lines.flatMap((line, index) => (occurrencesOf(text, line).length ? index : []))

function placeFor(words: Phrase, lines: string[], path: string): [number, number] | undefined {
  const [below, above] = [words.sole(BELOW), words.sole(ABOVE)]
  const anchor = below ?? above
  if (anchor && !isCommonWord(anchor)) {
    const [at, another] = linesWith(anchor, lines)
    // What goes under a heading may belong at the end of its section.
    const isHeading = opensBlock(lines[at ?? 0]) || lines[at ?? 0]?.startsWith('#')
    if (at === undefined || another !== undefined || (below && isHeading)) return undefined
    return [below ? at + 1 : at, at]
  }
  if ((anchor && !words.says(AT_TOP)) || words.says(ELSEWHERE) || words.all(QUOTE).length)
    return undefined
  if (words.says(AT_TOP)) return words.says(AT_END) ? undefined : [0, -1]
  return words.says(AT_END) || (LIST_FILE.test(path) && words.says(TO_THE_FILE))
    ? [lines.length, lines.length - 1]
    : undefined
}

export function withLineAdded(clause: Phrase, file: string, path: string): string | undefined {
  const { text, rest } = textToWrite(clause) ?? {}
  if (!text || !rest?.says(ADDS) || /^\d+$/.test(text) || path.endsWith('.json')) return undefined
  const body = file.replace(/\n+$/, '')
  const lines = body.split('\n')
  const [at, neighbour = -1] = placeFor(rest, lines, path) ?? []
  if (at === undefined) return undefined
  const lead = LEAD.exec(lines[neighbour] ?? '')?.[0] ?? ''
  const isLast = at === lines.length
  const indent = isLast && !lead.trim() ? '' : lead.replace(/\S.*/, '')
  const isItem = lead.trim() && !LEAD.exec(text)?.[0] && !(isLast && rest.says(/\bline\b|行/i))
  return (
    lines.toSpliced(at, 0, (isItem ? lead : indent) + text).join('\n') + file.slice(body.length)
  )
}

function linesNamed(text: string, lines: string[], isLineMeant: boolean): number[] {
  const holding = linesWith(text, lines)
  const items = holding.filter((index) => {
    const line = lines[index]?.trim() ?? ''
    return [line, line.replace(LEAD, ''), line.split(/ ?[=<>~,\t]/)[0]].includes(text)
  })
  return items.length || !isLineMeant ? items : holding
}

/** The lines that share a word with the clause. */
function linesDescribed(clause: Phrase, lines: string[]): number[] {
  const words = wordsOf(clause)
  const said = new Set(stemsIn(words).filter((stem) => !isCommonWord(stem)))
  const isSaid = (stem: string): boolean =>
    said.has(stem) || (/^\P{ASCII}{2}/u.test(stem) && words.includes(stem))
  return lines.flatMap((line, index) => (stemsIn(line).some(isSaid) ? index : []))
}

export function withLineRemoved(clause: Phrase, file: string): string | undefined {
  if (!clause.says(REMOVES) || clause.says(GIVES_VALUE) || clause.says(BY_PLACE)) return undefined
  const lines = file.split('\n')
  const [quoted, isLineMeant] = [clause.sole(QUOTE), clause.says(WHOLE_LINE)]
  const named = linesNamed(quoted ?? clause.sole(REMOVED) ?? '', lines, isLineMeant)
  const [at, another] =
    named.length || quoted || !isLineMeant ? named : linesDescribed(clause, lines)
  if (at === undefined || another !== undefined) return undefined
  const leavesComma = lines[at - 1]?.endsWith(',') && !lines[at]?.endsWith(',')
  return opensBlock(lines[at]) || leavesComma ? undefined : lines.toSpliced(at, 1).join('\n')
}
