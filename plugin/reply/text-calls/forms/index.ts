/** Every form that a call's body can have. The first that claims the text reads it. */
import type { Cursor } from '../syntax/cursor.ts'
import type { Written } from '../syntax/written.ts'
import { argumentTags } from './argument-tags.ts'
import { elements } from './elements.ts'
import { emptyBody } from './empty.ts'
import { envelope } from './envelope.ts'
import type { BodyForm, Head } from './form.ts'
import { gemmaBraces } from './gemma.ts'
import { jsonArguments } from './json.ts'
import { parameterTags } from './parameter-tags.ts'
import { pythonCall } from './python.ts'

const FORMS_AFTER_A_NAME: BodyForm[] = [
  gemmaBraces,
  jsonArguments,
  pythonCall,
  parameterTags,
  argumentTags,
  emptyBody,
  elements,
]
const FORMS_WITH_A_NAME_INSIDE: BodyForm[] = [envelope]

export function readBody(cursor: Cursor, head: Head): Written | undefined {
  for (const form of head.name === undefined ? FORMS_WITH_A_NAME_INSIDE : FORMS_AFTER_A_NAME) {
    const input = cursor.attempt(() => form(cursor, head))
    if (input) return input
  }
  return undefined
}
