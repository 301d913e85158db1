/** Puts the user's new value in the place of the old one. Each function gives the file's new text, or nothing if in doubt. */
import { keepsSome, withoutKept, wordsOf } from '../mood.ts'
import { cue, type Phrase } from '../phrase.ts'
import { soleBest, stemsIn } from '../terms.ts'
import { occurrencesOf, spliced } from './occurrences.ts'
import {
  MOST_PLACES,
  opensBlock,
  sectionOf,
  settingsIn,
  suitsUnit,
  withSettingChanged,
} from './settings.ts'
import { oldValuesIn, type Wanted, wantedIn } from './wanted.ts'

const RENAMES =
  /\b(?:rename|call it|typo|misspel\w+)\b|改名|改叫|重命名|更名|拼|[变常]量名|函数名|[键字段]名/i
const EVERYWHERE = cue(
  RENAMES.source,
  String.raw`\b(?:all|every\w*|both|throughout)\b|所有|全部|都|[两每]处`,
)
const REPLACES = /\breplace\b|替换/i

const SHAPES = [/^#/, /^[$v]?\d/, /\p{Script=Han}/u, /[./]/, /^[\w -]+$/]

const OPERATIONS: [RegExp, string][] = [
  [/\b(?:add(?:s|ing|ed|ition)?|plus)\b|加[法号上]|相加/i, ' + '],
  [/\b(?:subtract\w*|minus)\b|减/i, ' - '],
  [/\b(?:multipl\w+)\b|乘/i, ' * '],
  [/\b(?:divi[ds]\w+)\b|除[以法号]|相除/i, ' / '],
  [/\b(?:minimum|smallest|lowest)\b|最小/i, 'min'],
  [/\b(?:maximum|largest|highest)\b|最大/i, 'max'],
]
const WISH = /\b(?:should|make it|needs? to|supposed to|ought to|meant to)\b|应该?|改[成为]/i

function withOldReplaced(
  all: Phrase,
  words: string,
  [old, wanted]: [string, Wanted],
  lines: string[],
): string[] | undefined {
  const places = lines.flatMap((text, line) => occurrencesOf(old, text).map((at) => ({ line, at })))
  if (places.length > MOST_PLACES) return undefined
  const own = new Set(stemsIn(`${old} ${wanted.value}`))
  const said = new Set(stemsIn(words).filter((stem) => !own.has(stem)))
  const count = (text = ''): number => new Set(stemsIn(text).filter((stem) => said.has(stem))).size
  const best = soleBest(
    places,
    ({ line }) => 1 + count(lines[line]) * 2 + count(sectionOf(lines, line)),
  )
  const isEverywhere =
    !keepsSome(all) && (all.says(EVERYWHERE) || (!best && all.says(REPLACES) && !/^\d/.test(old)))
  const chosen = isEverywhere ? places : best ? [best] : []
  const changed = [...lines]
  for (const { line, at } of chosen.toReversed()) {
    const text = changed[line] ?? ''
    // "From 30 to 45s" must not make "45ss" of "30s".
    if (/^[a-z]/i.test(text.slice(at + old.length)) && /\d$/.test(old) && !/\d$/.test(wanted.value))
      return undefined
    if (
      !suitsUnit(wanted, text) &&
      !words.includes(`${old} ${wanted.next}`) &&
      !words.includes(old + wanted.next)
    )
      return undefined
    changed[line] = spliced(text, at, old, wanted.value)
  }
  return chosen.length ? changed : undefined
}

const shapeOf = (text: string): number => SHAPES.findIndex((shape) => shape.test(text))

/** `part` is what the user says of this change, and `all` what they say of the file. */
export function withValueChanged(
  part: Phrase,
  all: Phrase,
  file: string,
  path: string,
): string | undefined {
  const wanted = wantedIn(withoutKept(part), file)
  if (!wanted) return undefined
  const [lines, words, renames] = [file.split('\n'), wordsOf(part), part.says(RENAMES)]
  const keys = settingsIn(lines, path).map(({ key }) => key)
  const names = renames ? '' : [...keys, ...lines.filter(opensBlock)].join('\n')
  const isIn = (text: string, within: string): boolean => occurrencesOf(text, within).length > 0
  const isOld = (text: string): boolean =>
    text !== wanted.value && isIn(text, file) && !isIn(text, names)
  const isAlike = (text: string): boolean => isOld(text) && shapeOf(text) === shapeOf(wanted.value)
  const { quoted, numbers, bare } = oldValuesIn(withoutKept(part))
  // The user has another text in mind than the file holds.
  if (quoted.some((text) => text !== wanted.value && !isIn(text, file))) return undefined
  const replacing = ([old, another]: string[]): string[] | undefined =>
    old && !another ? withOldReplaced(all, words, [old, wanted], lines) : undefined
  const sure = [quoted.filter(isOld), numbers.filter(isAlike)].find(({ length }) => length)
  if (sure) return replacing(sure)?.join('\n')
  const said = { words, context: wordsOf(all) }
  const setting = renames ? undefined : withSettingChanged(said, wanted, lines, path)
  const olds = quoted.includes(wanted.value) ? [] : bare.filter(isAlike)
  return (setting ?? replacing(olds))?.join('\n')
}

/** "It divides where it should multiply." */
export function withOperatorChanged(clause: Phrase, file: string): string | undefined {
  const named = OPERATIONS.filter(([word]) => clause.says(word))
  const wish = clause.marked
    .slice(Math.max(0, clause.marked.search(WISH)))
    .split(/instead of|rather than|\b(?:not|but)\b|而不|[,，]/i)
  const wished = named.filter(([word]) => word.test((clause.says(WISH) ? wish[0] : wish[1]) ?? ''))
  const [old] = named.filter((operation) => !wished.includes(operation)).map(([, sign]) => sign)
  const wanted = wished[0]?.[1]
  if (named.length !== 2 || !old || !wanted) return undefined
  // `min` may as well be the name of a setting.
  const [at, another] = occurrencesOf(old.trim() === old ? `${old}(` : old, file)
  return at === undefined || another ? undefined : spliced(file, at, old, wanted)
}
