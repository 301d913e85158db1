/** Edits YAML as text. Printing the parsed document would change its indents, quotes and line ends. */
import type { Node, Pair, YAMLMap, YAMLSeq } from 'yaml'
import { GuardError } from '../../../plugin/errors.ts'
import { library } from '../../../plugin/libraries.ts'
import { parseYaml } from '../config-files.ts'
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

const inFlow = (value: unknown): string =>
  library('yaml')
    .stringify([value], {
      collectionStyle: 'flow',
      lineWidth: 0,
      blockQuote: false,
      doubleQuotedAsJSON: true,
    })
    .replace(/\n */g, ' ')
    .trim()
    .slice(1, -1)
    .trim()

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

function append(text: string, parent: YAMLMap | YAMLSeq, addition: unknown): string {
  const { start, end } = spanOf(parent)
  if (parent.flow) {
    const entry = inFlow(addition).slice(1, -1).trim()
    const last: Pair | unknown = parent.items.at(-1)
    return last ? appendInBrackets(text, spanOf(last), entry) : insertAt(text, start + 1, entry)
  }
  const indent = ' '.repeat(lineBefore(text, start).replace('\uFEFF', '').length)
  // A block of text ends after its line break.
  const lastCharacter = text.slice(0, end).replace(/[\r\n]+$/, '').length
  const lines = inBlock(addition).map((line) => lineEndOf(text) + indent + line)
  return insertAt(text, lastCharacter + restOfLine(text, lastCharacter).length, lines.join(''))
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
  const found = depth ? document.getIn(path.slice(0, depth), true) : document.contents
  const rest = path.slice(depth)
  const addition = nested(rest, value)
  if (rest.length && (typeof rest[0] === 'number' ? isSeq(found) : isMap(found)))
    return append(text, found as YAMLMap | YAMLSeq, addition)

  if (rest.length && (isAlias(found) || (found as Node).tag))
    throw new GuardError(
      `In ${file}, "${path.slice(0, depth).join('.')}" is an alias or is computed.`,
      'Make the change by hand.',
    )
  const span = spanOf(found)
  // A key with no value may have no space after its colon, and none before a comment.
  const before =
    /\S$/.test(lineBefore(text, span.start).replace('\uFEFF', '')) && span.start === span.end
      ? ' '
      : ''
  const after = text[span.end] === '#' ? ' ' : ''
  return splice(text, span, before + inFlow(addition) + after)
}
