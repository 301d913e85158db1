/** Shortens prose by whole sentences, and recognises a host's stock text without holding a copy of it. */

const BOUNDARY = / (?<=[.!?] )(?<!\b(?:e\.g|i\.e|eg|vs|\d)\. ) *(?=[^a-z])|(?<=[。！？])/

const SAFEGUARD =
  /approv|consent|confirm|destructive|irreversibl|overwrit|caution|force.push|批准|确认|覆盖|不可逆|谨慎/i
const PROHIBITION =
  /\b(?:never|do not|don't|must not|only (?:when|if|after))\b|禁止|不要|不得|切勿|严禁/i
const STAKES =
  /delet|remov|modif|commit|push|\bgit\b|secret|permission|\buser\b|删除|修改|提交|推送|密钥|用户/i

/** Stock text must make up this much of a description before our own version may replace it. */
const RECOGNISED_SHARE = 0.6

const sentencesOfLine = (line: string): string[] => line.trim().split(BOUNDARY).filter(Boolean)

export const sentencesOf = (text: string): string[] => text.split('\n').flatMap(sentencesOfLine)

export const firstSentence = (text: string): string =>
  sentencesOfLine(/\S.*/.exec(text)?.[0] ?? '')[0] ?? ''

const TEN_WORDS = /^\S+(?: +\S+){0,9}/

/** Enough of the first sentence to tell what a thing is for. */
export function firstPhrase(text: string): string {
  const sentence = firstSentence(text)
  const isSpaced = !/[\u3000-\u9fff]/.test(sentence.slice(0, 24))
  const phrase =
    (isSpaced ? TEN_WORDS.exec(sentence)?.[0] : [...sentence].slice(0, 24).join('')) ?? ''
  return phrase.length < sentence.length ? `${phrase.trimEnd()}…` : sentence
}

const protectsUser = (sentence: string): boolean =>
  SAFEGUARD.test(sentence) || (PROHIBITION.test(sentence) && STAKES.test(sentence))

/** The first `count` sentences, and any later one that protects the user's files, history or approvals. */
export function shorten(text: string, count: number): string {
  return sentencesOf(text)
    .filter((sentence, index) => index < count || protectsUser(sentence))
    .join(' ')
}

/** FNV-1a, 32 bits. */
export function fingerprint(sentence: string): string {
  let hash = 0x811c9dc5
  for (let at = 0; at < sentence.length; at++)
    hash = Math.imul(hash ^ sentence.charCodeAt(at), 0x01000193)
  return (hash >>> 0).toString(36)
}

/**
 * What is left of a text without its stock sentences: paths, and whatever a user or plugin added.
 * Nothing, if too little of it is stock to call it recognised.
 */
export function withoutStock(text: string, stock: ReadonlySet<string>): string | undefined {
  let stockLength = 0
  const rest = text.split('\n').flatMap((line) => {
    const sentences = sentencesOfLine(line)
    const own = sentences.filter((sentence) => !stock.has(fingerprint(sentence)))
    const kept = own.length === sentences.length ? line : own.join(' ')
    stockLength += line.length - kept.length
    return own.length ? [kept] : []
  })
  // A long prompt stays recognised however much the user adds to it.
  return stockLength >= Math.min(text.length * RECOGNISED_SHARE, 1000) ? rest.join('\n') : undefined
}
