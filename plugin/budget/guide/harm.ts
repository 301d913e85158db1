/** Stops a call with which a small model would plainly spoil a file. */
import type { JsonObject } from '../../protocol/json.ts'
import { type Change, isSameFile } from '../history/files.ts'
import { changesBy, nameOf } from './changes.ts'
import { moveBy } from './moves.ts'
import type { Scene } from './scene.ts'
import { doublesNeighbour, editsWrongText, wipesOutLines } from './spoilage.ts'
import { clausesOf, MORE_TO_DO } from './task/mood.ts'
import { moveIn } from './task/places.ts'

const NOTE_OPENING = /^\[.{20}/gm

function holdsNote(change: Change, note = ''): boolean {
  const texts = change.action === 'write' ? [change.text] : change.replacements.map(({ to }) => to)
  const openings = note.match(NOTE_OPENING) ?? []
  return openings.some((opening) => texts.some((text) => text.includes(opening)))
}

function isOnlyToMove(path: string, scene: Scene): boolean {
  const [clause, another] = clausesOf(scene.phrase)
  const move = clause && !another && !clause.says(MORE_TO_DO) && moveIn(clause, scene.atStart)
  return Boolean(move && isSameFile(move.source, path))
}

function harmOfChange(change: Change, scene: Scene, note: string | undefined): string | undefined {
  const { path } = change
  const { task, shortTask } = scene
  const name = nameOf(path)
  if (holdsNote(change, note))
    return `The text for ${name} holds a note that is no part of the task.`
  if (scene.isModelsOwn(path)) return undefined
  if (isOnlyToMove(path, scene))
    return `The task is to move or copy ${name}, not to change its text.`
  const file = scene.textOnDisk(path)
  const edits = change.action === 'edit' ? change.replacements : []
  if (edits.some((edit) => editsWrongText(edit, file, shortTask)))
    return `The edit changes a part of ${name} that the task does not name. Give the whole line that it names as the old text.`
  if (edits.some((edit) => doublesNeighbour(edit, file)))
    return `The new text repeats what stands beside the old text in ${name}. Give the same whole lines in both.`
  if (wipesOutLines(change, file, task, scene.licence))
    return `The call would wipe out lines of ${name} that the task does not ask to lose. Edit only what must change.`
  return undefined
}

/** Why the call must not run. `note` is what we added to its request. */
export function harmOf(
  tool: string,
  input: JsonObject,
  scene: Scene,
  note: string | undefined,
): string | undefined {
  const move = moveBy(tool, input, scene)
  if (move && 'refusal' in move) return move.refusal
  return changesBy(tool, input, scene)
    .map((change) => harmOfChange(change, scene, note))
    .find(Boolean)
}
