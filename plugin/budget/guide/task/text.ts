/** Reads the text that the user spells out for a new file or a new line. */
import { FILE, MARK, NAME, type Phrase, QUOTE } from './phrase.ts'

const FILLER = `(?:(?:just|only|exactly|simply|the|an?|one|single|new|this|following|text|line|words?|string|sentence|content|entry|item|bullet|row|rule|name|is|be|should|of|that|it),? )*`
const HOLDS = String.raw`\b(?:contain(?:s|ing)?|hold(?:s|ing)?|say(?:s|ing)?|read(?:s|ing)|contents?|with|line|text|put|stick|tack|write|save|add|append|prepend|insert)`
const HOLDS_IN_CHINESE =
  '(?:内容|写[入上进着]?|放|[加入]上?|一[行条句项]话?|把|将)(?:[就只是为有写填]|一[行条句项]话?)*'
/** One word, which is surely the whole text only where the sentence goes on in a known way. */
const WORD = String.raw`(?:[\w*#@=./:+-]|${MARK})*(?:[\w*/]|${MARK})`
const AFTER_WORD = String.raw`(?=[.?!]?$|[.?!] |, (?:then|and|please|nothing)\b| ?就| (?:between|in|into|inside|to|as|at|on|after|before|below|above|under|and nothing)\b| ?[，。]| [加写添追存放])`
const NO_TEXT =
  /^(?:it|th(?:is|at|em|ere)|one|some\w*|lines?|text|contents?|file|entry|item|comments?|tests?)$/i

/** In the order of how sure they are. */
const FORMS = [
  `(?<=(?:${HOLDS}|${HOLDS_IN_CHINESE})[^:：]{0,40}(?:: |：) ?)(?<![:：].*[:：] ?)${QUOTE}(?=[.。]?$)`,
  `(?<=${HOLDS}:? ${FILLER}|${HOLDS_IN_CHINESE}[:：]? ?)${QUOTE}`,
  String.raw`(?<=^[^:：]*(?:\b(?:line|text|contents?|contain(?:s|ing)?|say(?:s|ing)?|reads?|this)\b[^:：,.]{0,30}: |(?:内容|写[入上进]?|一[行条句]|追加|加上)[^:：，。]{0,4}[:：] ?))[^\s${QUOTE.slice(1, -1)}][^\n。；${QUOTE.slice(1, -1)}]*?(?=[.。]?$)`,
  String.raw`(?<=(?:${HOLDS}|line,) ${FILLER}|${HOLDS_IN_CHINESE} )(?<!\b(?:the|that|this|an?) )(?!${FILLER.slice(0, -1)}|${FILE} ?(?:$|[里中的末，]))${WORD}${AFTER_WORD}`,
  String.raw`(?<=\b(?:has|with|containing) (?:only|just) )(?!the |an? |one )[^,\n]+?(?= in it\b)`,
  String.raw`(?<=\b(?:[Aa]dd|[Aa]ppend) )[A-Z]\w+(?: [A-Z]\w+)+(?= (?:to|at|as)\b)`,
].map((form, nth) => new RegExp(form, nth < 4 ? 'giu' : 'gu'))
const PATH = new RegExp(`${FILE}|${NAME}`, 'u')

/** The text, and the words without it. The path of the file itself is never the text. */
export function textToWrite(clause: Phrase): { text: string; rest: Phrase } | undefined {
  const { marked } = clause
  for (const { 0: found, index } of FORMS.flatMap((form) => [...marked.matchAll(form)])) {
    const rest = marked.slice(0, index) + marked.slice(index + found.length)
    const isTheFile = PATH.test(found) && !PATH.test(rest) && !/\b[A-Z]{4,}|[a-z]file\b/.test(rest)
    if (!isTheFile && !NO_TEXT.test(found))
      return { text: clause.textOf(found), rest: clause.with(rest) }
  }
  return undefined
}
