/** The call for each thing that the user orders, and whether it has been made. */
import { isSameFile } from '../history/files.ts'
import { readOf } from './looks.ts'
import { COPY_TOOL, MOVE_TOOL } from './moves.ts'
import type { Planned } from './plan.ts'
import type { Scene } from './scene.ts'
import { commandIn } from './task/commands.ts'
import { editFor } from './task/edit/edit.ts'
import { clausesOf, fileInside, onlyAsks, speaksOfChange } from './task/mood.ts'
import { FILE, NAME, type Phrase } from './task/phrase.ts'
import { moveIn, newFileIn } from './task/places.ts'
import { mayImprovise } from './trust.ts'

/** The call that is due, or what was done. Nothing if the order is not understood. */
export type Order = Planned | { done: string | undefined } | undefined

const THE_COPY = /\b(?:the (?:copy|new (?:one|file))|there|in it)\b|副本|新文件|里面/i
const THE_ORIGINAL = /\boriginal\b|原/i

export function runOf(command: string | undefined, scene: Scene): Order {
  const tool = scene.toolFor('shell')
  if (!command || !tool) return undefined
  if (scene.turn.hasRun(command)) return { done: undefined }
  return { tool, input: { command }, kind: 'command', aim: 'run it' }
}

function moveOf(clause: Phrase, scene: Scene): Order {
  const move = moveIn(clause, scene.atStart, scene.phrase.sole(FILE))
  if (!move || !scene.draft.offersMoves) return undefined
  const { isCopy, source, destination } = move
  const hasWorked = scene.isFile(destination) && (isCopy || !scene.isFile(source))
  if (hasWorked) return { done: `${isCopy ? 'Copied' : 'Moved'} ${source} to ${destination}.` }
  if (scene.isFile(destination)) return { done: undefined }
  const [tool, aim] = isCopy ? [COPY_TOOL, 'copy it'] : [MOVE_TOOL, 'move or rename it']
  return { tool, input: { source, destination }, kind: 'change', aim }
}

function creationOf(clause: Phrase, scene: Scene): Order {
  const [own, whole] = [clause, scene.phrase.all(FILE).length ? clause : scene.phrase].map(
    (words) => newFileIn(words, scene.atStart),
  )
  // The text may stand in a later clause, or be cut by one.
  const isWholeSurer = whole?.text !== undefined && (!own || own.path === whole.path)
  const { path, text } = (isWholeSurer ? whole : own) ?? {}
  if (!path) return undefined
  if (scene.isFile(path))
    return { done: scene.textOnDisk(path) === text ? `Created ${path}.` : undefined }
  const isSpelled = text !== undefined && scene.isTiny
  const call = scene.callFor({ action: 'write', path, text: isSpelled ? text : undefined })
  return call && { ...call, kind: isSpelled ? 'change' : 'start', aim: 'create it' }
}

const placingOf = (clause: Phrase, scene: Scene): Order =>
  moveOf(clause, scene) ?? creationOf(clause, scene)

/** Where the file that a clause is about now stands. */
function fileOf(clause: Phrase, scene: Scene): string | undefined {
  const [own, move] = [fileInside(clause), scene.turn.moves.at(-1)]
  const named = clause.all(FILE).length ? own : scene.phrase.sole(FILE)
  if (!move || (named && !isSameFile(named, move.source))) return named
  if (!move.isCopy || clause.all(NAME).includes(move.destination)) return move.destination
  if (own || clause.says(THE_ORIGINAL)) return move.source
  return clause.says(THE_COPY) ? move.destination : undefined
}

function editOf(clause: Phrase, scene: Scene): Order {
  const path = speaksOfChange(clause) ? fileOf(clause, scene) : undefined
  if (!path) return undefined
  const about = clausesOf(scene.phrase).filter(
    (each) => isSameFile(fileOf(each, scene) ?? '', path) && !placingOf(each, scene),
  )
  // An edit of the model's own need not have met every order.
  if (scene.turn.hasChanged(path))
    return {
      done: about.length === 1 || !mayImprovise(path, scene) ? `Edited ${path}.` : undefined,
    }
  // The file's text may reach the model only after the host has let it be read.
  if (!scene.itemsAbout(path).some(({ file }) => file)) return readOf(path, scene)
  const edit = scene.isTiny ? editFor(about, scene.textOnDisk(path), path) : undefined
  const call = edit && scene.callFor({ action: 'edit', path, edit })
  return call && { ...call, kind: 'change', aim: 'change it' }
}

export function orderIn(clause: Phrase, scene: Scene): Order {
  const run = runOf(commandIn(clause), scene)
  if (onlyAsks(scene.phrase) || scene.warning) return run
  return placingOf(clause, scene) ?? run ?? editOf(clause, scene)
}
