/** Edits YAML as text. Printing the parsed document would change its indents, quotes and line ends. */
import type { Node, YAMLMap, YAMLSeq } from 'yaml'
import { GuardError } from '../../../plugin/errors.ts'
import { library } from '../../../plugin/libraries.ts'
import { parseYaml } from '../config-files.ts'
import { isObject } from '../merge.ts'
import {
  appendInBrackets,
  insertAt,
  lineBefore,
  lineEndOf,
  nested,
  type Path,
  restOfLine,
  type Span,
  splice,
} from './splice.ts'

const PLAIN = /^[a-z][\w./-]*(?::[\w.-]+)?$/i

/** On one line, which the library's own flow style is not. */
function inFlow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inFlow).join(', ')}]`
  if (isObject(value)) {
    const entries = Object.entries(value).filter(([, inner]) => inner !== undefined)
    return `{ ${entries.map(([key, inner]) => `${inFlow(key)}: ${inFlow(inner)}`).join(', ')} }`
  }
  const isPlain =
    typeof value === 'string' && PLAIN.test(value) && library('yaml').parse(value) === value
  return isPlain ? value : JSON.stringify(value)
}

const inBlock = (value: unknown): string[] =>
  library('yaml').stringify(value, { lineWidth: 0 }).trimEnd().split('\n')

/** Without the blank lines and comments that follow it. */
function spanOf(item: unknown): Span {
  const { isPair, isCollection } = library('yaml')
  if (isPair(item))
    return { start: spanOf(item.key).start, end: spanOf(item.value ?? item.key).end }
  const [start = 0, end = 0] = (item as Node).range ?? []
  return { start, end: isCollection(item) && !item.flow ? spanOf(item.items.at(-1)).end : end }
}

/** A block of text ends after its line break. */
const trimmed = (text: string, { start, end }: Span): Span => ({
  start,
  end: start + text.slice(start, end).trimEnd().length,
})

function append(text: string, parent: YAMLMap | YAMLSeq, addition: unknown): string {
  const { start, end } = trimmed(text, spanOf(parent))
  if (parent.flow) {
    const entry = inFlow(addition).slice(1, -1).trim()
    const last = parent.items.at(-1)
    return last ? appendInBrackets(text, spanOf(last), entry) : insertAt(text, start + 1, entry)
  }
  const indent = ' '.repeat(lineBefore(text, start).replace('\uFEFF', '').length)
  const lines = inBlock(addition).map((line) => lineEndOf(text) + indent + line)
  return insertAt(text, end + restOfLine(text, end).length, lines.join(''))
}

export function setInYaml(text: string, path: Path, value: unknown, file: string): string {
  const { isAlias, isMap, isSeq } = library('yaml')
  const document = parseYaml(text, file)
  if (!document.contents) {
    const lines = [...inBlock(nested(path, value)), '']
    if (/[^\uFEFF\r\n]$/.test(text)) lines.unshift('')
    return text + lines.join(lineEndOf(text))
  }
  let depth = path.length
  while (depth > 0 && !document.hasIn(path.slice(0, depth))) depth--
  const [parent, found] = [depth - 1, depth].map((steps) =>
    document.getIn(path.slice(0, steps), true),
  )
  const rest = path.slice(depth)
  const addition = nested(rest, value)
  if (rest.length && (typeof rest[0] === 'number' ? isSeq(found) : isMap(found)))
    return append(text, found as YAMLMap | YAMLSeq, addition)

  if (rest.length && (isAlias(found) || (found as Node).tag))
    throw new GuardError(
      `In ${file}, "${path.slice(0, depth).join('.')}" is an alias or is computed.`,
      'Make the change by hand.',
    )
  const span = trimmed(text, spanOf(found))
  // A key with no value may have no space after its colon, and a list may stand as far left as its key.
  const lacksSpace = text[span.start - 1] === ':' || (isSeq(found) && !found.flow && isMap(parent))
  const after = text[span.end] === '#' ? ' ' : ''
  return splice(text, span, (lacksSpace ? ' ' : '') + inFlow(addition) + after)
}
