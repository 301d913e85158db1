import type { Schema } from './chat.ts'

const SCHEMA_MAPS = ['properties', '$defs', 'definitions', 'patternProperties']
const SUBSCHEMAS = [
  'items',
  'prefixItems',
  'anyOf',
  'oneOf',
  'allOf',
  'additionalProperties',
  'propertyNames',
  'not',
]

/** Gets a copy of a schema, and the name of the property that it describes. */
export type Rewrite = (schema: Schema, name: string) => Schema

/** Visits schemas only, so a parameter that is itself called `description` or `pattern` is safe. */
export function rewriteSchema(schema: unknown, rewrite: Rewrite, name = ''): unknown {
  if (Array.isArray(schema)) return schema.map((member) => rewriteSchema(member, rewrite))
  if (typeof schema !== 'object' || schema === null) return schema
  const result = rewrite({ ...schema }, name)
  for (const keyword of SUBSCHEMAS)
    if (result[keyword]) result[keyword] = rewriteSchema(result[keyword], rewrite)
  for (const keyword of SCHEMA_MAPS) {
    if (!result[keyword]) continue
    const members = Object.entries(result[keyword] as object)
    result[keyword] = Object.fromEntries(
      members.map(([key, member]) => [key, rewriteSchema(member, rewrite, key)]),
    )
  }
  return result
}
