/** Reads the hosts' config files. One that does not parse is an error that names the line. */
import { existsSync, readFileSync } from 'node:fs'
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import { parseDocument } from 'yaml'
import { GuardError } from '../../plugin/errors.ts'

/** A missing file reads as empty. */
export const readText = (file: string): string =>
  existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : ''

function unparsable(file: string, text: string, offset: number, fault: string): GuardError {
  const line = text.slice(0, offset).split('\n').length
  // The parsers name faults like CommaExpected or BAD_INDENT.
  const inWords = fault.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase()
  const cause = text.includes('\0') ? 'it is not saved as UTF-8' : inWords
  return new GuardError(
    `${file} does not parse at line ${line}: ${cause}.`,
    'Correct the file and run this again.',
  )
}

/** With `strict`, comments and trailing commas are faults, as they are in a package.json. */
export function readJson<Shape>(
  file: string,
  { strict = false, text = readText(file) } = {},
): Shape | undefined {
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

export function readYaml(file: string): unknown {
  // YAML and DSH take a lone CR for a line end, but this parser does not.
  const text = readText(file).replace(/\r\n?/g, '\n')
  const document = parseDocument(text)
  const [first] = document.errors
  if (first) throw unparsable(file, text, first.pos[0], first.code)
  return document.toJS()
}

export const asList = <Item>(value: unknown): Item[] => (Array.isArray(value) ? value : [])
