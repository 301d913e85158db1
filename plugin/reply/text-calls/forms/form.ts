/** What every body form is given, and what it gives back. */
import type { Schema } from '../../../protocol/chat.ts'
import type { Toolbox } from '../../toolbox.ts'
import type { Cursor } from '../syntax/cursor.ts'
import type { Written } from '../syntax/written.ts'

/** What is known of a call when its body begins. */
export interface Head {
  toolbox: Toolbox
  /** As written. A form whose body holds the name sets it. */
  name?: string
  /** Markup says that this is a call. Without any, a form must be sure before it claims the text. */
  marked: boolean
  /** The namespace of the wrapping tag, if there is such a tag. */
  wrapper?: string
}

/**
 * Reads a call's arguments. Returns nothing if the text is not in this form, and calls
 * `cursor.fail()` if it is but cannot be read to its end.
 */
export type BodyForm = (cursor: Cursor, head: Head) => Written | undefined

export function schemaOf({ toolbox, name }: Head): Schema {
  return (name === undefined ? undefined : toolbox.find(name)?.schema) ?? {}
}

export const declares = (head: Head, key: string): boolean =>
  Object.hasOwn(schemaOf(head).properties ?? {}, key)
