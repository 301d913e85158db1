/** `<parameter=K>V</parameter>` of Qwen and Seed, and `<parameter name="K">` of MiniMax and DeepSeek. */
import type { Cursor } from '../syntax/cursor.ts'
import { parseLiteral } from '../syntax/literals.ts'
import { labelOf, type Tag, takeOpening } from '../syntax/tags.ts'
import { mapOf, type Written } from '../syntax/written.ts'
import type { BodyForm, Head } from './form.ts'
import { readTaggedValues, type TaggedValue } from './tagged-values.ts'

interface Key {
  name: string
  tag: Tag
}

const hasEquals = ({ attributes }: Tag): boolean => attributes.startsWith('=')

const isFramed = ({ text, closed }: TaggedValue<Key>): boolean =>
  /^\r?\n/.test(text) && (text.endsWith('\n') || !closed)

function withoutFrame(text: string): string {
  const newline = text.startsWith('\r\n') ? '\r\n' : '\n'
  const rest = text.startsWith(newline) ? text.slice(newline.length) : text
  return rest.endsWith(newline) ? rest.slice(0, -newline.length) : rest
}

/** Qwen puts a newline at each end of a value. In the others a newline is the value's own, unless every value has both. */
function textOf(value: TaggedValue<Key>, { wrapper }: Head, allFramed: boolean): string {
  const { key, text, closed } = value
  const mayBeQwen = hasEquals(key.tag) && wrapper !== 'seed'
  const isQwen = mayBeQwen && (wrapper !== undefined || isFramed(value))
  if (isQwen || (allFramed && key.tag.namespace !== 'DSML')) return withoutFrame(text)
  return closed ? text : text.replace(/\r?\n$/, '')
}

function writtenAs({ attributes }: Tag, text: string): Written {
  if (attributes.includes('string="true"')) return { kind: 'string', text }
  return (attributes.includes('string="false"') && parseLiteral(text)) || { kind: 'raw', text }
}

export const parameterTags: BodyForm = (cursor, head) => {
  let first: Tag | undefined
  // A tag in another spelling than the first is some file's XML.
  const readKey = (cursor: Cursor): Key | undefined => {
    const tag = takeOpening(cursor, 'parameter')
    const name = tag && labelOf(tag)
    if (!tag || !name || tag.attributes.endsWith('/')) return undefined
    first ??= tag
    const sameSpelling = hasEquals(tag) === hasEquals(first) && tag.namespace === first.namespace
    return sameSpelling ? { name, tag } : undefined
  }
  const style = { keyTag: 'parameter', valueTag: 'parameter', readKey }
  const values = readTaggedValues(cursor, head, style)
  if (!values) return undefined
  const allFramed = values.every(isFramed)
  const entries = values.map(
    (value) => [value.key.name, writtenAs(value.key.tag, textOf(value, head, allFramed))] as const,
  )
  return mapOf(new Map(entries))
}
