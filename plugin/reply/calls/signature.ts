import { isJsonObject, parseObject } from '../../protocol/json.ts'

const withSortedKeys = (_key: string, value: unknown): unknown =>
  isJsonObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value

/** Equal for calls that do the same, however their arguments are spaced or ordered. */
export function signatureOf(call: { name: string; arguments: string }): string {
  return JSON.stringify([call.name, parseObject(call.arguments) ?? call.arguments], withSortedKeys)
}
