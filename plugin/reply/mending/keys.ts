/** Puts arguments under the schema's keys, where only one key can be meant. */
import type { Schema } from '../../protocol/chat.ts'
import { parseLiteral } from '../text-calls/syntax/literals.ts'
import { type Entries, mapOf, type Written } from '../text-calls/syntax/written.ts'
import type { OfferedTool } from '../toolbox.ts'
import { nameMeant } from './names.ts'
import { branchOf, itemsOf, requiredBy } from './schema.ts'
import { areSynonyms } from './synonyms.ts'

const WRAPPER_KEYS = ['arguments', 'args', 'parameters', 'params', 'input', 'tool_input', 'kwargs']
const MAX_WRAPPINGS = 4

const keysOf = (schema: Schema | undefined): string[] => Object.keys(schema?.properties ?? {})

function insideWrapper(entries: Entries, { name, schema }: OfferedTool): Written | undefined {
  const isOwnName = (key: string, { text }: Written): boolean =>
    /^(?:tool_)?name$|^tool$/.test(key) && nameMeant(text, [name]) !== undefined
  const rest = [...entries].filter(([key, value]) => !isOwnName(key, value))
  const [key = '', value] = rest[0] ?? []
  const isWrapper = (WRAPPER_KEYS.includes(key) || key === name) && !keysOf(schema).includes(key)
  if (!value || rest.length > 1 || !isWrapper) return undefined
  const inner = value.kind === 'map' ? value : parseLiteral(value.text)
  if (inner?.kind !== 'map') return undefined
  return keysOf(schema).length > 0 || inner.entries.size === 0 ? inner : undefined
}

/** The arguments themselves, if they were encoded twice, or put in a list or under one key. */
export function unwrapped(written: Written, tool: OfferedTool): Entries | undefined {
  let value: Written | undefined = written
  for (let layer = 0; value && layer < MAX_WRAPPINGS; layer++) {
    if (value.kind === 'map') {
      const inner = insideWrapper(value.entries, tool)
      if (!inner) return value.entries
      value = inner
    } else if (value.kind === 'list') {
      if (value.items.length > 1) return undefined
      value = value.items[0] ?? mapOf()
    } else if (/^(?:null|None|)$/.test(value.text.trim())) return new Map()
    else value = parseLiteral(value.text)
  }
  return undefined
}

function renamed(entries: Entries, schema: Schema | undefined): Entries {
  const declared = keysOf(schema)
  const strays = [...entries.keys()].filter((key) => !declared.includes(key))
  if (strays.length === 0) return entries
  const absent = declared.filter((key) => !entries.has(key))
  const keyMeant = (key: string): string => {
    if (declared.includes(key)) return key
    const [target, another] = absent.filter((candidate) => areSynonyms(key, candidate))
    if (target === undefined || another !== undefined) return key
    return strays.some((other) => other !== key && areSynonyms(other, target)) ? key : target
  }
  return new Map([...entries].map(([key, value]) => [keyMeant(key), value]))
}

/** Where the schema wants a list of objects and the fields of one were given beside it, makes that list. */
function gathered(entries: Entries, schema: Schema | undefined, root: Schema): Entries {
  const [listKey, another] = requiredBy(schema).filter((key) => !entries.has(key))
  if (listKey === undefined || another !== undefined) return entries
  const item = branchOf(itemsOf(schema?.properties?.[listKey], root), 'object', root)
  const declared = keysOf(schema)
  const strays = renamed(new Map([...entries].filter(([key]) => !declared.includes(key))), item)
  const needed = requiredBy(item)
  if (needed.length === 0 || !needed.every((key) => strays.has(key))) return entries
  const kept = [...entries].filter(([key]) => declared.includes(key))
  return new Map([...kept, [listKey, { kind: 'list', text: '', items: [mapOf(strays)] }]])
}

export const underSchemaKeys = (
  entries: Entries,
  schema: Schema | undefined,
  root: Schema,
): Entries => gathered(renamed(entries, schema), schema, root)
