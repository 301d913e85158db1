/** Parses JSON with comments. A fault is an error that names the file and the line. */
import type { ParseError } from 'jsonc-parser'
import { GuardError } from './errors.ts'
import { library } from './libraries.ts'

/** `fault` is a parser's name for it, such as CommaExpected or BAD_INDENT. */
export function unparsable(file: string, text: string, offset: number, fault: string): GuardError {
  const line = text.slice(0, offset).split('\n').length
  const inWords = fault.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase()
  const cause = text.includes('\0') ? 'it is not saved as UTF-8' : inWords
  return new GuardError(`${file} does not parse at line ${line}: ${cause}.`, 'Correct the file.')
}

/** With `strict`, comments and trailing commas are faults, as they are in a package.json. */
export function parseJsonc(text: string, file: string, { strict = false } = {}): unknown {
  if (!text) return undefined
  const { parse, printParseErrorCode } = library('jsonc-parser')
  const errors: ParseError[] = []
  const value = parse(text, errors, {
    allowEmptyContent: true,
    allowTrailingComma: !strict,
    disallowComments: strict,
  })
  const [first] = errors
  if (first) throw unparsable(file, text, first.offset, printParseErrorCode(first.error))
  return value ?? undefined
}
