/** Stops a call with which a small model would plainly spoil a file. */
import { roleOf } from '../../profile.ts'
import type { JsonObject } from '../../protocol/json.ts'
import { type Change, isSameFile } from '../history/files.ts'
import { moveBy } from './moves.ts'
import type { Scene } from './scene.ts'
import { allowsLoss, fileToMove, hasOnePart, onlyAdds } from './words.ts'

/** A "yes" or "go on" rests on what was said before it. */
const MESSAGES_THAT_COUNT = 3

/** The one way of overwriting a file that small models use in a shell. */
const ECHO_TO_FILE =
  /(?:^|&&|;)\s*(?:echo|printf)\s(?<text>(?:'[^']*'|"[^"]*"|[^'">|;&])*)>\s*["']?(?<path>[^\s"'>&;|]+)/

const NOTE_OPENING = /^\[.{20}/gm
const LONGEST_PATH = 200
const WORD = /\p{Script=Han}|[\p{L}\p{N}_]+/gu

const linesOf = (text: string): string[] =>
  text.split('\n').filter((line) => line.search(WORD) >= 0)

/** The lines of which at most half the words are left. A line that was only changed keeps more. */
function linesLost(before: string, after: string): string[] {
  const left = new Set(after.match(WORD))
  return linesOf(before).filter((line) => {
    const words = line.match(WORD) ?? []
    return words.filter((word) => left.has(word)).length * 2 < words.length
  })
}

function changesBy(tool: string, input: JsonObject, { draft: { profile } }: Scene): Change[] {
  const role = roleOf(profile, tool)
  if (role !== 'shell')
    return profile.fileUses?.(role, input).filter((use) => use.action !== 'read') ?? []
  const { path, text = '' } = ECHO_TO_FILE.exec(String(input.command))?.groups ?? {}
  return path && !input.workdir
    ? [{ path, action: 'write', text: text.replaceAll('\\n', '\n') }]
    : []
}

function isWipedBy(change: Change, before: string, task: string): boolean {
  if (change.action === 'edit') {
    const whole = new Set(linesOf(before).map((line) => line.trim()))
    const lost = change.replacements.flatMap(({ from, to }) => linesLost(from, to))
    return onlyAdds(task) && lost.some((line) => whole.has(line.trim()))
  }
  const lost = linesLost(before, change.text).length
  if (onlyAdds(task)) return lost > 0
  return lost * 2 >= linesOf(before).length && lost > 0 && change.text.length < before.trim().length
}

function wipesOutLines(change: Change, scene: Scene): boolean {
  const said = scene.draft.history.textsOf('words').slice(-MESSAGES_THAT_COUNT)
  const [first] = scene.itemsAbout(change.path).filter(({ verdict }) => verdict !== 'failed')
  const isModelsOwn = first?.call?.role === 'write'
  if (isModelsOwn || said.some(allowsLoss)) return false
  return isWipedBy(change, scene.textOnDisk(change.path), scene.task)
}

function changesFileToMove({ path }: Change, { task }: Scene): boolean {
  const moved = fileToMove(task)
  return Boolean(moved && hasOnePart(task) && isSameFile(moved.path, path))
}

/** The old text has nothing to do with the task or the new text, which both name something elsewhere in the file. */
function missesItsPlace(change: Change, scene: Scene): boolean {
  if (change.action !== 'edit') return false
  const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? []
  const asked = new Set(wordsOf(scene.task))
  const inFile = new Set(wordsOf(scene.textOnDisk(change.path)))
  return change.replacements.some(({ from, to }) => {
    const [old, added] = [wordsOf(from), new Set(wordsOf(to))]
    const isUnrelated = old.length > 0 && !old.some((word) => asked.has(word) || added.has(word))
    return isUnrelated && [...added].some((word) => asked.has(word) && inFile.has(word))
  })
}

function holdsNote(change: Change, note = ''): boolean {
  const texts = change.action === 'write' ? [change.text] : change.replacements.map(({ to }) => to)
  const openings = note.match(NOTE_OPENING) ?? []
  return openings.some((opening) => texts.some((text) => text.includes(opening)))
}

/** Why the call must not run. `note` is what the request ended with. */
export function harmOf(
  tool: string,
  input: JsonObject,
  scene: Scene,
  note: string | undefined,
): string | undefined {
  const move = moveBy(tool, input, scene)
  if (move && 'refusal' in move) return move.refusal
  for (const change of changesBy(tool, input, scene)) {
    const file = JSON.stringify(change.path.slice(-LONGEST_PATH))
    if (holdsNote(change, note))
      return `The text for ${file} holds a note that is no part of the task.`
    if (changesFileToMove(change, scene))
      return `The task is to move or copy ${file}, not to change its text.`
    if (missesItsPlace(change, scene))
      return `The old text is not the part of ${file} that the task names. Give that whole line.`
    if (wipesOutLines(change, scene))
      return `The call would wipe out lines of ${file} that the task does not ask to lose.`
  }
  return undefined
}
