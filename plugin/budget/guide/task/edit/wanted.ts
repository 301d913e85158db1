/** Reads the new value that the user gives, and the old ones that they may have named. */
import { isCommonWord } from '../../../history/relevance.ts'
import { cue, FILE, MARK, NAME, type Phrase, QUOTE } from '../phrase.ts'
import { occurrencesOf } from './occurrences.ts'

const TOKEN = String.raw`[#$]?\w(?:[\w@.:/+-]*\w)?%?`
const VALUE = `(?:${MARK}|${TOKEN})`
/** A bare word is the whole value only where the sentence goes on in a known way. */
const ENDS = String.raw`(?=[.?!]?$|[.?!,;] | ?[，。；？！(（\p{Script=Han}]| [-–—] | (?:in|inside|on|for|from) (?:the |our |\d|${MARK})| (?:and|instead|please|so|because|everywhere|throughout|rather)\b)`
const NUMBER = String.raw`[#$]?\d(?:[\w.:/+-]*\w)?%?(?![\w.:/+-]*\w|,\d| (?:\d|[ap]\.?m\b))`
const NOT_A_VALUE = String.raw`(?!(?:it|th(?:at|is|e|em)|an?|me|us|be|do|fix|change|update|match|work|something)\b)`
const WHOLE_VALUE = `(?:${MARK}|${NUMBER}|${NOT_A_VALUE}${TOKEN}${ENDS})`
/** "It is set to 5" tells the old value. */
const TO = String.raw`(?:(?<!(?:\bis|\bare|\bwas|['’]s|still|currently) (?:\w+ )?\w+ )\bto|\bwith|(?<=\bswap .*)\bfor|\binto|\b(?:should|must|ought to|needs? to|supposed to|meant to) (?:be|say|read|use|call|return)|\bmake (?:it|that|them)|(?<=\bpoint .*)\bat|->|=>|→|=)`
const TO_IN_CHINESE =
  '(?:[改换设调变置整新正][成为到至]|[改更命]名[成为]|[升降增加减提长短高低大小级][到至]|应该?[是为]|改回|改用|改叫)'

export const GIVES_VALUE = cue(
  String.raw`${TO}(?: |(?<!\w))(?:be |say |read |just |spelled |spelt )?(?!${FILE})(${WHOLE_VALUE})`,
  String.raw`${TO_IN_CHINESE} ?(${VALUE}|\p{Script=Han}{1,12}?(?=(?:吧|好?吗|就行)?(?:$|[，。；！？])))`,
  String.raw`(?<!${TO} ${VALUE}.*)(${MARK}|${NUMBER}|(?<=(?:\b(?:use|be|say|call|return|it|them)|${MARK}) )${TOKEN})(?: instead of| rather than|, not) `,
)
const CAPITALISED =
  /(?<=\b(?:to|with|be|say) )[A-Z]\w*(?: (?:and |of |& )?[A-Z]\w*)+(?=[.?!]?$|[.?!,] | in )/

const OLD_BY_CUE = String.raw`(?:\b(?:from|replace|swap|rename|change|instead of|rather than|not|says|calls|uses|returns|currently|still|typo:?) (?:the (?:word|name|function|variable) )?|[从由把将的是成量数] ?)(${TOKEN})(?! (?!(?:to|with|for|in|into|and|where|when|instead|but)\b)\w)(?![\w-])|(?<![\w-]|\b(?:the|our|its) )(${TOKEN})(?:\(\))? ?(?:should be|->|=>|→|${TO_IN_CHINESE})`
const OLD_IN_CHINESE = String.raw`(?:[从由把将]|[里中]的)((?:(?![从由把将]|[里中]的)\p{Script=Han})+?)都?(?:替|修|全部)?${TO_IN_CHINESE}`

const ON = cue(
  String.raw`\b(?:enable|(?:turn|switch|flip)\b.*\bon)\b`,
  `开启|启用|打开(?! ?${FILE})`,
)
const OFF = cue(String.raw`\b(?:disable|(?:turn|switch|flip)\b.*\boff)\b`, '禁用|关[闭掉]')

/** The number or the text is then no new value. */
const RELATIVE = cue(
  String.raw`\b(?:by|more|less|fewer|extra|another|add\w*|append|insert|subtract|times|double|half|halve|line|step|remove|delete)\b|\dx\b`,
  '[增添追]?加|减|多|少|倍|半|延长|缩短|提高|降低|插|删|第',
)
const NEXT_WORD = /^ ?(\w+|\p{Script=Han}{1,2})/u

export interface Wanted {
  value: string
  /** The word after it, which may be its unit. */
  next: string
}

const wantedAt = (match: RegExpExecArray, part: Phrase): Wanted => ({
  value: part.textOf(match.slice(1).find(Boolean) ?? match[0]),
  next: NEXT_WORD.exec(part.marked.slice(match.index + match[0].length))?.[1] ?? '',
})

/** With no cue, the new value is the one that the file lacks. */
function wantedByFile(part: Phrase, file: string): Wanted | undefined {
  const kind = part.all(QUOTE).length > 1 ? QUOTE : `(?<![\\w.:(-])${NUMBER}`
  const [wanted, another] = [...part.marked.matchAll(new RegExp(kind, 'giu'))]
    .map((match) => wantedAt(match, part))
    .filter(({ value }) => !occurrencesOf(value, file).length)
  return another || part.says(RELATIVE) ? undefined : wanted
}

export function wantedIn(part: Phrase, file: string): Wanted | undefined {
  const found = [...part.marked.matchAll(new RegExp(GIVES_VALUE, 'giu'))].map((match) =>
    wantedAt(match, part),
  )
  const title = CAPITALISED.exec(part.marked)?.[0]
  if (title && found.every(({ value }) => title.startsWith(value)))
    return { value: title, next: '' }
  const [first] = found
  // "To 6 April" gives more than a number.
  const goesOn = first && /^[A-Z][a-z]/.test(first.next) && !file.includes(first.next)
  if (first) return goesOn || found.some(({ value }) => value !== first.value) ? undefined : first
  const [isOn, isOff] = [part.says(ON), part.says(OFF)]
  return isOn === isOff ? wantedByFile(part, file) : { value: String(isOn), next: '' }
}

/** The words that may be the old value. A bare one may as well name the thing that has the value. */
export function oldValuesIn(part: Phrase): Record<'quoted' | 'numbers' | 'bare', string[]> {
  const bare = [...part.all(NAME), ...part.all(OLD_BY_CUE), ...part.all(OLD_IN_CHINESE)]
  return {
    quoted: part.all(QUOTE),
    numbers: part.all(String.raw`(?<![\w.:-]|\bline |第 ?)(?:#\w+|v?\d(?:[\w.:-]*\w)?)`),
    bare: [...new Set(bare)].filter((word) => !isCommonWord(word.toLowerCase())),
  }
}
