/** Tells a small model what to do next, at the end of a request. */
import { isSameFile } from '../history/files.ts'
import { type Item, isResult } from '../history/items.ts'
import { howToEdit, pointerFor } from './pointers.ts'
import type { Scene } from './scene.ts'
import { asksForChange, pathsIn } from './words.ts'

const LONGEST_SKILL = 300
/** Not every host gives a command's exit code, so anything longer than this may be an error. */
const NO_OUTPUT = '(no output)'

function afterSkill({ text }: Item, { draft }: Scene): string {
  const body = draft.profile.skillBody?.exec(text)?.[1]?.replace(/^#.*/gm, '').trim()
  return body && body.length <= LONGEST_SKILL
    ? `Now follow the skill, which says: ${body}`
    : 'Now do what these instructions say.'
}

function afterRead(path: string, scene: Scene): string | undefined {
  const task = scene.shortTask
  const isTarget = asksForChange(task) && pathsIn(task).some((named) => isSameFile(named, path))
  const isUntouched = scene.itemsAbout(path).every(({ call }) => call?.role === 'read')
  return isTarget && isUntouched ? howToEdit(scene) : undefined
}

function afterFailure({ call }: Item, scene: Scene): string | undefined {
  if (call?.role === 'edit') return 'Call it again, with the old text copied exactly from the file.'
  if (call?.role !== 'read' && call?.role !== 'skill') return undefined
  const isFirst = scene.draft.history.items.filter(isResult).length === 1
  return (
    (isFirst && pointerFor(scene)) || 'Try again with the names in the task, or with another tool.'
  )
}

function afterResult(result: Item, scene: Scene): string | undefined {
  if (result.verdict === 'failed') return afterFailure(result, scene)
  if (result.kind === 'skill') return afterSkill(result, scene)
  if (result.file) return afterRead(result.file.path, scene)
  // These print nothing, which a small model takes for a failure.
  const hasMoved = /^(?:mv|cp) (?:-n )?\S+ \S+$/.test(String(result.call?.input.command))
  return hasMoved && result.text.trim().length <= NO_OUTPUT.length
    ? 'That worked. Go on with any other part of the task.'
    : undefined
}

const joined = (...lines: (string | false | undefined)[]): string | undefined =>
  [...new Set(lines)].filter(Boolean).join('\n') || undefined

/** After the user's words: `note` and a pointer. After a result: the task once more, `note` and advice. */
export function adviceFor(scene: Scene, note: string | undefined): string | undefined {
  const { items, current, newest } = scene.draft.history
  const task = scene.shortTask
  const last = items.at(-1)
  if (!last || !isResult(last)) {
    const opensTurn = [...current].every((item) => newest.has(item))
    const pointer = opensTurn && pointerFor(scene)
    return joined(note, pointer && `[${pointer}]`)
  }
  // After a refusal, only the user may say what comes next.
  if (last.worth === 'user') return note
  const advice = afterResult(last, scene)
  const lead = joined(note, advice && !note?.includes(advice) && `[${advice}]`)
  return lead && joined(task && `[The user's task: ${task}]`, lead)
}
