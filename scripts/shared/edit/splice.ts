/** What editing JSON and YAML as text share. Nothing but the new entry and its comma is added. */

/** Keys and indexes. An index past the end of a list appends. */
export type Path = (string | number)[]

export interface Span {
  start: number
  end: number
}

export const splice = (text: string, { start, end }: Span, content: string): string =>
  text.slice(0, start) + content + text.slice(end)

export const insertAt = (text: string, at: number, content: string): string =>
  splice(text, { start: at, end: at }, content)

export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n'

/** What stands on the line before `at`. */
export function lineBefore(text: string, at: number): string {
  const before = text.slice(0, at)
  return before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1)
}

export const restOfLine = (text: string, at: number): string =>
  text.slice(at).split(/[\r\n]/, 1)[0] ?? ''

/** `value` inside the objects and lists that `path` leads through. */
export const nested = (path: Path, value: unknown): unknown =>
  path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value)

/** Adds `entry` after the `last` one between brackets: on a line of its own, if that one has its own. */
export function appendInBrackets(text: string, last: Span, entry: string): string {
  const indent = lineBefore(text, last.start)
  const rest = restOfLine(text, last.end)
  if (indent.trim()) return insertAt(text, last.end, `, ${entry}`)
  const line = lineEndOf(text) + indent + entry
  // A comment at the end of the line stays with the entry that it is about.
  const [ending, comma] = /^\s*(,?)\s*(?:\/\/.*|#.*|\/\*.*\*\/\s*)?$/.exec(rest) ?? []
  if (ending === undefined) return insertAt(text, last.end, `,${line}`)
  const added = insertAt(text, last.end + rest.length, line + comma)
  return comma ? added : insertAt(added, last.end, ',')
}
