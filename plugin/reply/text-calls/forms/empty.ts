/** A name and then the closing marker: a call with no arguments. */
import { seesClosing } from '../syntax/markers.ts'
import { mapOf } from '../syntax/written.ts'
import type { BodyForm } from './form.ts'

export const emptyBody: BodyForm = (cursor, { marked }) => {
  cursor.skipSpace()
  return marked && seesClosing(cursor) ? mapOf() : undefined
}
