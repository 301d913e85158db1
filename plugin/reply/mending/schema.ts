/** Questions to a tool's JSON Schema. `root` is the whole schema, in which references are looked up. */
import { library } from '../../libraries.ts'
import type { Schema } from '../../protocol/chat.ts'
import { isJsonObject } from '../../protocol/json.ts'

/** Python's names, which some tools' authors use. */
const TYPE_ALIASES = new Map([
  ['float', 'number'],
  ['double', 'number'],
  ['int', 'integer'],
  ['bool', 'boolean'],
  ['str', 'string'],
  ['list', 'array'],
  ['dict', 'object'],
])
const MAX_REFERENCES = 6

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

function lookUp(reference: string, root: Schema): unknown {
  const steps = reference.split('/').slice(1)
  return steps.reduce<unknown>((node, step) => (isJsonObject(node) ? node[step] : undefined), root)
}

/** The plain schemas of which a value must match one. */
function branchesOf(schema: unknown, root: Schema, depth = 0): Schema[] {
  if (!isJsonObject(schema) || depth > MAX_REFERENCES) return [{}]
  if (schema.type !== undefined) return [schema]
  if (typeof schema.$ref === 'string') return branchesOf(lookUp(schema.$ref, root), root, depth + 1)
  const onlyPart = listOf(schema.allOf).length === 1 ? schema.allOf : undefined
  const options = listOf(schema.anyOf ?? schema.oneOf ?? onlyPart)
  if (options.length === 0) return [schema]
  return options.flatMap((option) => branchesOf(option, root, depth + 1))
}

const choicesIn = (branch: Schema): unknown[] =>
  'const' in branch ? [branch.const] : listOf(branch.enum)

function typesIn(branch: Schema): string[] {
  if (branch.type === undefined) {
    if (branch.properties) return ['object']
    return choicesIn(branch).map((choice) => (choice === null ? 'null' : typeof choice))
  }
  const types = [branch.type].flat().map((type) => TYPE_ALIASES.get(String(type)) ?? String(type))
  return branch.nullable === true ? [...types, 'null'] : types
}

/** The JSON types that a schema allows. Empty if it allows any. */
export function kindsOf(schema: Schema | undefined, root: Schema): Set<string> {
  const types = branchesOf(schema, root).map(typesIn)
  return new Set(types.some(({ length }) => length === 0) ? [] : types.flat())
}

/** The schema for values of one type, unless there are several to choose from. */
export function branchOf(
  schema: Schema | undefined,
  kind: string,
  root: Schema,
): Schema | undefined {
  const fitting = branchesOf(schema, root).filter((branch) => typesIn(branch).includes(kind))
  return fitting.length === 1 ? fitting[0] : undefined
}

export function itemsOf(schema: Schema | undefined, root: Schema): Schema | undefined {
  const { items, prefixItems } = branchOf(schema, 'array', root) ?? {}
  return isJsonObject(items) && !prefixItems ? items : undefined
}

export const choicesOf = (schema: Schema | undefined, root: Schema): unknown[] =>
  branchesOf(schema, root).flatMap(choicesIn)

export const requiredBy = (schema: Schema | undefined): string[] =>
  listOf(schema?.required).map(String)

function standardised(key: string, value: unknown): unknown {
  if (key === 'type' && typeof value === 'string') return TYPE_ALIASES.get(value) ?? value
  if (isJsonObject(value) && value.nullable === true) return { ...value, type: typesIn(value) }
  return value
}

/** `unknown` is for a schema that the validator cannot use. */
export type Validity =
  { verdict: 'valid' | 'unknown' } | { verdict: 'invalid'; argument: string | undefined }

export function validityOf(input: unknown, schema: Schema): Validity {
  try {
    const { Validator } = library('@cfworker/json-schema')
    const standard = JSON.parse(JSON.stringify(schema), standardised)
    const { valid, errors } = new Validator(standard, { formatAssertions: false }).validate(input)
    if (valid) return { verdict: 'valid' }
    const places = errors.map(({ instanceLocation }) => instanceLocation.split('/')[1])
    return { verdict: 'invalid', argument: places.find(Boolean) }
  } catch {
    return { verdict: 'unknown' }
  }
}
