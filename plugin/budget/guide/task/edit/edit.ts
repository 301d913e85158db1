/** Works out an edit from the user's words and the file, where the two leave no doubt. */
import type { Replacement } from '../../../../profile.ts'
import { MORE_TO_DO, partsOf, speaksOfChange } from '../mood.ts'
import type { Phrase } from '../phrase.ts'
import { withLineAdded, withLineRemoved } from './lines.ts'
import { withOperatorChanged, withValueChanged } from './values.ts'
import { GIVES_VALUE } from './wanted.ts'

/** Of a text that a small model is to copy. */
const LONGEST_TEXT = 600
const LARGEST_FILE = 100_000
const PIECE = /[\w.]+|\s+|./gu
const ONLY_URGES =
  /^\W*(?:(?:and|so|please|pls|can|could|would|you|go|ahead|just|fix|correct|change|update|it|that|this|the|typo|bug|for|me|thanks)\b\W*)+$|^[，。！？请帮我忙你麻烦改修复正一下吧过来掉]*$/iu

function withValuesChanged(
  clause: Phrase,
  all: Phrase,
  file: string,
  path: string,
): string | undefined {
  const parts = partsOf(clause, GIVES_VALUE)
  const inTurn = parts.reduce<string | undefined>(
    (text, part) => text && withValueChanged(part, all, text, path),
    file,
  )
  return inTurn ?? (parts.length > 1 ? withValueChanged(clause, all, file, path) : undefined)
}

const changedBy = (clause: Phrase, all: Phrase, file: string, path: string): string | undefined =>
  withOperatorChanged(clause, file) ??
  withLineAdded(clause, file, path) ??
  withLineRemoved(clause, file) ??
  withValuesChanged(clause, all, file, path)

/** The fewest whole words that hold the change and stand in the file only once. */
function replacementFor(before: string, after: string): Replacement | undefined {
  const [old = [], wanted = []] = [before, after].map(
    (text) => text.replace(/\n+$/, '').match(PIECE) ?? [],
  )
  const shorter = Math.min(old.length, wanted.length)
  let [start, end] = [0, 0]
  while (start < shorter && old[start] === wanted[start]) start++
  while (start + end < shorter && old.at(-1 - end) === wanted.at(-1 - end)) end++
  for (;;) {
    const [from = '', to = ''] = [old, wanted].map((pieces) =>
      pieces.slice(start, pieces.length - end).join(''),
    )
    if (from.length + to.length > LONGEST_TEXT) return undefined
    // Hosts overlook spaces at the ends of an old text.
    const isBounded = from && from === from.trim()
    if (isBounded && to && before.indexOf(from) === before.lastIndexOf(from)) return { from, to }
    if (end && (!start || /\s$/.test(from))) end--
    else if (start) start--
    else return undefined
  }
}

/** One edit for all the clauses about a file. Nothing unless each of them is understood. */
export function editFor(clauses: Phrase[], file: string, path: string): Replacement | undefined {
  const [first] = clauses
  // A host's edit would spoil the rest of a file that is not UTF-8.
  if (!first || file.length > LARGEST_FILE || file.includes('\uFFFD')) return undefined
  const all = first.with(clauses.map(({ marked }) => marked).join(''))
  const orders = clauses.filter((clause) => speaksOfChange(clause) && !clause.says(ONLY_URGES))
  const inTurn = orders.reduce<string | undefined>(
    (text, clause) => text && changedBy(clause, all, text, path),
    file,
  )
  // "Fix the typo in it: change A to B" is one change in two clauses.
  const isOne = !all.says(MORE_TO_DO)
  const after = inTurn && inTurn !== file ? inTurn : isOne && changedBy(all, all, file, path)
  return after && after !== file ? replacementFor(file, after) : undefined
}
