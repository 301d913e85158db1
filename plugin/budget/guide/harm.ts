/** Stops a call with which a small model would plainly spoil a file. */
import { roleOf } from '../../profile.ts'
import type { JsonObject } from '../../protocol/json.ts'
import { type Change, isSameFile } from '../history/files.ts'
import { moveBy } from './moves.ts'
import type { Scene } from './scene.ts'
import { doublesNeighbour, editsWrongText, wipesOutLines } from './spoilage.ts'
import { fileToMove, hasOnePart } from './words.ts'

/** How small models overwrite a file in a shell. */
const ECHO_TO_FILE =
  /(?:^|&&|;)\s*(?:echo|printf)\s(?<text>(?:'[^']*'|"[^"]*"|[^'">|;&])*)>\s*["']?(?<path>[^\s"'>&;|]+)/

const NOTE_OPENING = /^\[.{20}/gm
const LONGEST_PATH = 200

function changesBy(tool: string, input: JsonObject, { draft: { profile } }: Scene): Change[] {
  const role = roleOf(profile, tool)
  if (role !== 'shell')
    return profile.fileUses?.(role, input).filter((use) => use.action !== 'read') ?? []
  const { path, text = '' } = ECHO_TO_FILE.exec(String(input.command))?.groups ?? {}
  return path && !input.workdir
    ? [{ path, action: 'write', text: text.replaceAll('\\n', '\n') }]
    : []
}

function holdsNote(change: Change, note = ''): boolean {
  const texts = change.action === 'write' ? [change.text] : change.replacements.map(({ to }) => to)
  const openings = note.match(NOTE_OPENING) ?? []
  return openings.some((opening) => texts.some((text) => text.includes(opening)))
}

function isOnlyToMove(path: string, task: string): boolean {
  const moved = fileToMove(task)
  return Boolean(moved && hasOnePart(task) && isSameFile(moved.path, path))
}

function isModelsOwn(path: string, scene: Scene): boolean {
  const [first] = scene.itemsAbout(path).filter(({ verdict }) => verdict !== 'failed')
  return first?.call?.role === 'write'
}

function harmOfChange(change: Change, scene: Scene, note: string | undefined): string | undefined {
  const { path } = change
  const { task, shortTask } = scene
  const name = JSON.stringify(path.slice(-LONGEST_PATH))
  if (holdsNote(change, note))
    return `The text for ${name} holds a note that is no part of the task.`
  if (isModelsOwn(path, scene)) return undefined
  if (isOnlyToMove(path, shortTask))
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
