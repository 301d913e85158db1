/** A small model runs the lines of an edit together, so its old text is not found. The change itself is still plain. */
import type { Replacement } from '../../profile.ts'

const LONGEST_TEXT = 2000
const LINE_NUMBER = /^\d+: /
const WORD_OR_MARK = /[\p{L}\p{N}_]+|\S/gu

const marksOf = (text: string): RegExpExecArray[] => [...text.matchAll(WORD_OR_MARK)]

const endOf = ({ 0: text, index }: RegExpExecArray): number => index + text.length

function sameAtStart(one: RegExpExecArray[], other: RegExpExecArray[]): number {
  const differs = one.findIndex(([text], at) => text !== other[at]?.[0])
  return differs < 0 ? one.length : differs
}

/** The index of the character that has `count` others before it, spaces aside. */
function indexAfter(count: number, text: string): number {
  let left = count
  for (const { 0: run, index } of text.matchAll(/\S+/g)) {
    if (left < run.length) return index + left
    left -= run.length
  }
  return text.length
}

/** The one place in the file that differs from the text only in its spaces. */
function placeOf(marks: RegExpExecArray[], file: string): string | undefined {
  const [sought, squeezed] = [marks.map(([text]) => text).join(''), file.replace(/\s+/g, '')]
  const at = squeezed.indexOf(sought)
  if (at < 0 || squeezed.includes(sought, at + 1)) return undefined
  return file.slice(indexAfter(at, file), indexAfter(at + sought.length - 1, file) + 1)
}

/** The same change in the file's own spacing, if it swaps words within one line. */
export function respaced({ from, to }: Replacement, file: string): Replacement | undefined {
  if (!from.trim() || from.length > LONGEST_TEXT || file.includes(from)) return undefined
  const unnumbered = (text: string): string =>
    LINE_NUMBER.test(from) ? text.replace(LINE_NUMBER, '') : text
  const newText = unnumbered(to)
  const [old, wanted] = [marksOf(unnumbered(from)), marksOf(newText)]
  const place = placeOf(old, file) ?? ''
  const real = marksOf(place)
  if (!real.length || sameAtStart(old, real) < old.length) return undefined
  const start = sameAtStart(old, wanted)
  const end = sameAtStart(old.slice(start).reverse(), wanted.slice(start).reverse())
  const spanOf = (marks: RegExpExecArray[]): [number, number] | undefined => {
    const changed = marks.slice(start, marks.length - end)
    const [first, last] = [changed[0], changed.at(-1)]
    return first && last && [first.index, endOf(last)]
  }
  const [removed, added] = [spanOf(real), spanOf(wanted)]
  if (!removed || !added) return undefined
  const words = newText.slice(...added)
  if ((place.slice(...removed) + words).includes('\n')) return undefined
  const [before, after] = [place.slice(0, removed[0]), place.slice(removed[1])]
  // "a+b" must not become "aandb".
  const joins = /\w\0\w/.test(`${before.slice(-1)}\0${words}\0${after.slice(0, 1)}`)
  return joins ? undefined : { from: place, to: before + words + after }
}
