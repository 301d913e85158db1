/** The ways in which a small model's change plainly spoils a file. Each leaves a sound way to make the same change. */
import type { Replacement } from '../../profile.ts'
import type { Change } from '../history/files.ts'
import { type Licence, onlyAppends } from './words.ts'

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
    const lost = change.replacements.flatMap(({ from, to }) => linesLost(from, to))
    return keepsAll && lost.some((line) => lines.includes(line))
  }
  const lost = linesLost(file, change.text).length
  if (keepsAll) return lost > 0
  if (licence === 'remove') return lost === lines.length && lost > 1
  return lost * 2 >= lines.length && change.text.length < file.trim().length
}

/** The old text has nothing to do with the task or the new text, which both name something elsewhere in the file. */
function missesItsPlace({ from, to }: Replacement, asked: Set<string>, file: string): boolean {
  const [old, added] = [wordsOf(from), new Set(wordsOf(to))]
  const isUnrelated = old.length > 0 && !old.some((word) => asked.has(word) || added.has(word))
  return isUnrelated && wordsOf(file).some((word) => asked.has(word) && added.has(word))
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

export function editsWrongLine(edit: Replacement, file: string, task: string): boolean {
  const asked = new Set(wordsOf(task))
  return spills(edit, asked) || missesItsPlace(edit, asked, file)
}

/** The new text starts with the line above the old, which would then stand twice. */
export function doublesLine({ from, to }: Replacement, file: string): boolean {
  const at = file.indexOf(from)
  const above = file.slice(0, Math.max(0, at)).trimEnd().split('\n').at(-1)?.trim() ?? ''
  const repeats = (text: string): boolean => text.trimStart().startsWith(above)
  return above.length >= TELLING_LINE && repeats(to) && !repeats(from)
}

/** The old text is a name without its value, and the new text gives it a second one. */
export function doublesValue({ from, to }: Replacement, file: string): boolean {
  const at = file.indexOf(from)
  const [added, kept] = [to.slice(from.length), file.slice(at + from.length)].map(
    (text) => ASSIGNS.exec(text)?.[1],
  )
  return (
    at >= 0 && to.startsWith(from) && !/[\n,;]/.test(to) && added !== undefined && added === kept
  )
}
