/** Edits JSON with comments as text. The parser's own `modify` would reformat the lines around a change. */
import type { Node } from 'jsonc-parser'
import { library } from '../../../plugin/libraries.ts'
import {
  appendInBrackets,
  insertAt,
  lineEndOf,
  nested,
  type Path,
  type Span,
  splice,
} from './splice.ts'

const spanOf = ({ offset, length }: Node): Span => ({ start: offset, end: offset + length })

/** A BOM is kept in the text, and read as a space. */
const treeOf = (text: string): Node | undefined =>
  library('jsonc-parser').parseTree(text.replace(/^\uFEFF/, ' '))

const nodeAt = (root: Node, path: Path): Node | undefined =>
  library('jsonc-parser').findNodeAtLocation(root, [...path])

/** On one line, with the usual spaces. */
const inline = (value: unknown): string => JSON.stringify(value, null, 1).replace(/\n */g, ' ')

/** `readable` is the text with whatever is not JSON replaced by a value of the same length. */
export function setInJson(text: string, path: Path, value: unknown, readable = text): string {
  const root = treeOf(readable)
  if (!root) {
    const lines = [JSON.stringify(nested(path, value), null, 2), '']
    if (/[^\uFEFF\n]$/.test(text)) lines.unshift('')
    return text + lines.join('\n').replaceAll('\n', lineEndOf(text))
  }
  let depth = path.length
  while (!nodeAt(root, path.slice(0, depth))) depth--
  const found = nodeAt(root, path.slice(0, depth)) as Node
  const [key, ...rest] = path.slice(depth)
  if (key === undefined || found.type !== (typeof key === 'number' ? 'array' : 'object'))
    return splice(text, spanOf(found), inline(nested(path.slice(depth), value)))

  const name = typeof key === 'number' ? '' : `${JSON.stringify(key)}: `
  const entry = name + inline(nested(rest, value))
  const last = found.children?.at(-1)
  return last
    ? appendInBrackets(text, spanOf(last), entry)
    : insertAt(text, found.offset + 1, entry)
}

/** For JSON without comments. It is the exact reverse of adding the entry. */
export function removeFromJson(text: string, path: Path): string {
  const root = treeOf(text)
  const value = root && nodeAt(root, path)
  const entry = value?.parent?.type === 'property' ? value.parent : value
  const siblings = entry?.parent?.children
  if (!entry || !siblings) return text
  const index = siblings.indexOf(entry)
  const [previous, next] = [siblings[index - 1], siblings[index + 1]]
  const { start, end } = spanOf(entry)
  if (previous) return splice(text, { start: spanOf(previous).end, end }, '')
  if (next) return splice(text, { start, end: next.offset }, '')
  const parent = spanOf(entry.parent as Node)
  return splice(text, { start: parent.start + 1, end: parent.end - 1 }, '')
}
