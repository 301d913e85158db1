/** `F{"K": V}`: DeepSeek, Kimi, Mistral, Functionary and Harmony. */
import { readJsonValue } from '../syntax/literals.ts'
import { type BodyForm, schemaOf } from './form.ts'

export const jsonArguments: BodyForm = (cursor, head) => {
  cursor.skipSpace()
  if (!cursor.sees('{')) return undefined
  const looksLikeArguments = (): boolean => {
    cursor.take('{')
    cursor.skipSpace()
    if (cursor.sees('}')) return !schemaOf(head).required?.length
    return cursor.sees('"') || cursor.sees("'")
  }
  return head.marked || cursor.lookAhead(looksLikeArguments) ? readJsonValue(cursor, 0) : undefined
}
