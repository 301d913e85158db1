/** Finds the offered tool behind a name with a namespace, another case or leaked markup. A name that is merely close is another tool. */

const LEADING_MARKUP =
  /^(?:\s|["'`]|<(?:function=|invoke name=)|<[^<>]*>|\[TOOL_CALLS\]|to=|name=)+/
const NAME = /^[\p{L}\p{N}_.:/-]+/u
/** What may follow a name without being a second word of it. */
const TRAILING_MARKUP = /^(?:\s*(?:$|[<>[{("'`=]|commentary|analysis|json)|\n)/
const CALL_NUMBER = /[:.]\d*$/
const HARMONY_WORDS = /(?:commentary|analysis)?(?:json)?$/
const NAMESPACE = /^(.*)(?:[.:/]|__)(?=.)|^(?:functions?|tools?)_/
const LONGEST_NAME = 400
const MAX_SUGGESTIONS = 3

/** A name or key without its case and separators. */
export const squashed = (name: string): string => name.toLowerCase().replace(/[\s_.:/-]/g, '')

const withoutLeadingMarkup = (written: string): string =>
  written.slice(0, LONGEST_NAME).replace(LEADING_MARKUP, '')

export const firstNameIn = (written: string): string =>
  NAME.exec(withoutLeadingMarkup(written))?.[0] ?? ''

/** The offered names that share a word with this one, to suggest and never to run. */
export function nearestNames(name: string, offered: string[]): string[] {
  const words = name
    .split(/[_.:/-]|(?<=[a-z])(?=[A-Z])/)
    .map(squashed)
    .filter(({ length }) => length > 2)
  const isNear = (tool: string): boolean =>
    words.some((word) => squashed(tool).includes(word) || word.includes(squashed(tool)))
  return offered
    .filter(isNear)
    .sort((one, other) => one.length - other.length)
    .slice(0, MAX_SUGGESTIONS)
}

export function nameMeant(written: string, offered: string[]): string | undefined {
  const text = withoutLeadingMarkup(written)
  const name = firstNameIn(text)
  const readings = [text]
  if (TRAILING_MARKUP.test(text.slice(name.length))) {
    const plain = name.replace(CALL_NUMBER, '')
    readings.push(name, plain)
    // A namespace that other tools have is theirs: `github.read` is not the host's `read`.
    const [prefix = '', namespace] = NAMESPACE.exec(plain) ?? []
    const ofOtherTools = namespace && offered.some((tool) => tool.startsWith(`${namespace}_`))
    const local = ofOtherTools ? plain : plain.slice(prefix.length)
    readings.push(plain.replace(/^(?:call:|functions\.)/, ''), local)
    // Harmony's words join the name when its markers are removed. `read_json` is another tool.
    const unjoined = local.replace(HARMONY_WORDS, '')
    if (offered.includes(unjoined)) readings.push(unjoined)
  }
  for (const reading of readings) {
    if (offered.includes(reading)) return reading
    const alike = offered.filter((tool) => squashed(tool) === squashed(reading))
    if (alike.length > 0) return alike.length === 1 ? alike[0] : undefined
  }
  return undefined
}
