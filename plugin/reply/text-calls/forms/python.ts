/** `F(K='V')`: Llama 3.2 and 4, LFM2 and OLMo 3. */
import { readBareKey, readMap, readPythonValue } from '../syntax/literals.ts'
import { type BodyForm, schemaOf } from './form.ts'

export const pythonCall: BodyForm = (cursor, head) => {
  if (!cursor.sees('(')) return undefined
  // Code passes variables and positional arguments. A call begins with a key and a literal.
  const looksLikeArguments = (): boolean => {
    cursor.take('(')
    cursor.skipSpace()
    if (cursor.sees(')')) return !schemaOf(head).required?.length
    if (!readBareKey(cursor)) return false
    cursor.skipSpace()
    if (!cursor.take('=')) return false
    cursor.skipSpace()
    const words = ['True', 'False', 'None', 'true', 'false', 'null', 'r"', "r'"]
    return /["'[{(\d-]/.test(cursor.peek()) || cursor.takeAny(words) !== undefined
  }
  if (!head.marked && !cursor.lookAhead(looksLikeArguments)) return undefined
  return readMap(cursor, readPythonValue, 0)
}
