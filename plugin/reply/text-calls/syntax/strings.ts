/** Quoted strings of JSON and Python, with the raw newlines and stray backslashes that models leave in. */
import type { Cursor } from './cursor.ts'

export type Language = 'json' | 'python'

const QUOTES = ['"""', "'''", '"', "'"]
const SHARED = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', '\\': '\\', '"': '"', "'": "'" }
const ESCAPES: Record<Language, Record<string, string>> = {
  json: { ...SHARED, '/': '/' },
  python: { ...SHARED, '\n': '' },
}
const ESCAPE: Record<Language, RegExp> = {
  json: /\\(u[\da-fA-F]{4}|.)/gs,
  python: /\\(u[\da-fA-F]{4}|x[\da-fA-F]{2}|U000[\da-fA-F]{5}|.)/gs,
}

function decodeEscape(code: string, language: Language): string | undefined {
  if (code.length === 1) return ESCAPES[language][code]
  return String.fromCodePoint(Number.parseInt(code.slice(1), 16))
}

/** Nothing if the backslashes can be read in two ways. */
function decode(source: string, language: Language): string | undefined {
  const codes = new Set<string>()
  for (const [, code = ''] of source.matchAll(ESCAPE[language])) codes.add(code)
  // An escape that does not exist, as in `\d+`, shows that backslashes were written as they are meant.
  const careless = [...codes].some((code) => decodeEscape(code, language) === undefined)
  if (careless) {
    const isWindowsPath = /^[A-Za-z]:\\/.test(source) && !codes.has('\\')
    if (isWindowsPath) return source
    const mayBePath = !/\s/.test(source) || /\b[A-Za-z]:\\\w/.test(source)
    if (mayBePath && ['n', 't', 'r'].some((code) => codes.has(code))) return undefined
  }
  return source.replace(ESCAPE[language], (written, code: string) =>
    careless && (code === 'b' || code === 'f')
      ? written
      : (decodeEscape(code, language) ?? written),
  )
}

function decodeJson(source: string): string | undefined {
  try {
    return JSON.parse(`"${source}"`)
  } catch {
    return decode(source, 'json')
  }
}

function isEscaped({ text, at }: Cursor): boolean {
  let backslashes = 0
  while (text[at - backslashes - 1] === '\\') backslashes++
  return backslashes % 2 === 1
}

export function readString(cursor: Cursor, language: Language): string | undefined {
  const isRaw =
    language === 'python' && (cursor.sees('r"') || cursor.sees("r'")) && cursor.take('r')
  const quote = cursor.takeAny(QUOTES)
  if (!quote) return undefined
  const start = cursor.at
  while (cursor.seek(quote) && isEscaped(cursor)) cursor.at++
  const source = cursor.since(start)
  if (!cursor.take(quote)) cursor.fail()
  if (isRaw || !source.includes('\\')) return source
  const isJson = language === 'json' && quote === '"'
  return (isJson ? decodeJson(source) : decode(source, 'python')) ?? cursor.fail()
}
