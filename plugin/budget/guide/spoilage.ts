/** The ways in which a small model's change plainly spoils a file. Each leaves a sound way to make the same change. */
import type { Replacement } from '../../profile.ts'
import type { Change } from '../history/files.ts'
import { isCommonWord } from '../history/relevance.ts'
import { type Licence, onlyAppends, withoutPaths } from './words.ts'

const WORD = /\p{Script=Han}|[\p{L}\p{N}_]+/gu
/** Shorter lines, such as `else {`, repeat in sound code. */
const TELLING_LINE = 16
const ASSIGNS = /^ *([=:]) *[^\s=:>]/

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? []

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line.search(WORD) >= 0)

/** The rest of the old text's line, and the line above. All are empty if the file lacks that text. */
function around({ from }: Replacement, file: string): Record<'above' | 'before' | 'after', string> {
  const at = file.indexOf(from)
  const earlier = at < 0 ? [] : file.slice(0, at).split('\n')
  const [after = ''] = at < 0 ? [] : file.slice(at + from.length).split('\n', 1)
  return { above: earlier.at(-2)?.trim() ?? '', before: earlier.at(-1) ?? '', after }
}

/** The lines of which under half the words are left. A line that was only changed keeps more. */
function linesLost(before: string, after: string): string[] {
  const left = new Set(wordsOf(after))
  return linesOf(before).filter((line) => {
    const words = wordsOf(line)
    return words.filter((word) => left.has(word)).length * 2 < words.length
  })
}

export function wipesOutLines(
  change: Change,
  file: string,
  task: string,
  licence: Licence,
): boolean {
  const lines = linesOf(file)
  if (licence === 'rewrite' || !lines.length) return false
  const keepsAll = licence === 'none' && onlyAppends(task)
  if (change.action === 'edit') {
    const [whole, asked] = [new Set(lines), new Set(wordsOf(task))]
    return change.replacements.some(({ from, to }) => {
      const lost = linesLost(from, to).filter((line) => whole.has(line)).length
      const onlyRepeatsTask =
        licence === 'none' && to.trim() && wordsOf(to).every((word) => asked.has(word))
      return keepsAll ? lost > 0 : onlyRepeatsTask && lost > 1
    })
  }
  const lost = linesLost(file, change.text).length
  if (keepsAll) return lost > 0
  if (licence === 'remove') return lost === lines.length && lost > 1
  return lost * 2 >= lines.length && change.text.length < file.trim().length
}

/** The old text has nothing to do with the task or the new text, and another line has to do with both. */
function missesItsPlace({ from, to }: Replacement, asked: Set<string>, file: string): boolean {
  const [old, added] = [wordsOf(from), new Set(wordsOf(to))]
  if (!old.length || old.some((word) => asked.has(word) || added.has(word))) return false
  const isAsked = (word: string): boolean => asked.has(word) && !isCommonWord(word)
  const isMeant = (line: string[]): boolean =>
    // A lone word, such as `pass`, is often what a new text is meant to replace.
    old.length > 1
      ? line.some(isAsked) && line.some((word) => added.has(word))
      : line.some((word) => isAsked(word) && added.has(word))
  return linesOf(file).map(wordsOf).some(isMeant)
}

/** The edit replaces a name, though the task names the value that it has. */
function replacesName(edit: Replacement, asked: Set<string>, file: string): boolean {
  const { after } = around(edit, file)
  const value = ASSIGNS.test(after) && !/[=:]/.test(edit.from + edit.to) ? wordsOf(after) : []
  return value.length > 0 && [...value, ...wordsOf(edit.to)].every((word) => asked.has(word))
}

/** The task's new value goes into a line that it names, and also into one that it does not. */
function spills({ from, to }: Replacement, asked: Set<string>): boolean {
  const [before, after] = [from.split('\n'), to.split('\n')]
  if (before.length !== after.length) return false
  const isNamed = before.map(wordsOf).flatMap((old, at) => {
    const added = wordsOf(after[at] ?? '').filter((word) => !old.includes(word))
    const getsValue = added.length > 0 && added.every((word) => asked.has(word))
    return getsValue ? old.some((word) => asked.has(word)) : []
  })
  return isNamed.includes(true) && isNamed.includes(false)
}

export function editsWrongText(edit: Replacement, file: string, task: string): boolean {
  const asked = new Set(wordsOf(withoutPaths(task)))
  return spills(edit, asked) || missesItsPlace(edit, asked, file) || replacesName(edit, asked, file)
}

/** The new text holds what stands beside the old: the line above, the word before, or a value. */
export function doublesNeighbour(edit: Replacement, file: string): boolean {
  const { from, to } = edit
  const { above, before, after } = around(edit, file)
  const repeats = (text: string | undefined): boolean =>
    Boolean(text && to.trimStart().startsWith(text) && !from.trimStart().startsWith(text))
  const assigned =
    to.startsWith(from) && !/[\n,;]/.test(to) && ASSIGNS.exec(to.slice(from.length))?.[1]
  return (
    (above.length >= TELLING_LINE && !before.trim() && repeats(above)) ||
    repeats(/\b\w+ $/.exec(before.slice(-TELLING_LINE * 4))?.[0]) ||
    (Boolean(assigned) && assigned === ASSIGNS.exec(after)?.[1])
  )
}
