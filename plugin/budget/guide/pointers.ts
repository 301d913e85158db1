/** A small model overlooks what stands far from the user's words, so one line after them points to the next call. */
import { isJsonObject } from '../../protocol/json.ts'
import type { Planned } from './plan.ts'
import { guidanceFor } from './rules.ts'
import type { Scene } from './scene.ts'
import { FILE } from './task/phrase.ts'

export const callIn = ({ tool, input }: Planned): string =>
  `${tool} with {${Object.entries(input)
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)}`)
    .join(', ')}}`

/** Shown as JSON, it would be copied as a whole call. */
const startOf = ({ tool, input }: Planned): string =>
  `${tool} with ${Object.entries(input).map(([key, value]) => `${key} ${JSON.stringify(value)}`)}`

export function howToEdit(scene: Scene, editor = scene.toolFor('edit')): string | undefined {
  if (!editor) return undefined
  const keys = scene.requiredBy(editor).map((key) => {
    const inner = scene.schemaOf(editor).properties?.[key]?.items
    const needed = isJsonObject(inner) && Array.isArray(inner.required) ? inner.required : []
    return needed.length ? `${key}, each with ${needed.join(' and ')}` : key
  })
  return `To change it, call ${editor} with ${keys.join(', ')}.`
}

/** A rule is quoted with its command, since it may say more than that. */
export function pointerFor(scene: Scene): string | undefined {
  const { planned, warning, phrase } = scene
  const mayBeRuled = planned?.kind !== 'look' && !phrase.all(FILE).length
  const rule = warning ?? (mayBeRuled ? guidanceFor(scene) : undefined)
  const lines = [
    typeof rule === 'string' && `Project rule: ${rule}`,
    planned &&
      `To ${planned.aim}, call ${planned.kind === 'start' ? startOf(planned) : callIn(planned)}.`,
  ]
  return lines.filter(Boolean).join(' ') || undefined
}
