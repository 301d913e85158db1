/** Stands another call in for one in which a small model has guessed what it could have looked up. */
import { type FileUse, roleOf } from '../../profile.ts'
import { textOf } from '../../protocol/chat.ts'
import type { Detour } from '../../protocol/checks.ts'
import type { JsonObject } from '../../protocol/json.ts'
import { baseName } from '../history/files.ts'
import { moveBy } from './moves.ts'
import { howToEdit } from './pointers.ts'
import type { Scene } from './scene.ts'
import { respaced } from './spacing.ts'
import { allowsLoss, pathsIn } from './words.ts'

const ABSOLUTE_PATH = /(?<![\w./<:~-])\/[\p{L}\p{N}_./-]*[\p{L}\p{N}]/gu

/** The path that the user gave, if the model has put that file in a folder that nothing has named. */
function pathOfUser(path: string, { task, draft }: Scene): string | undefined {
  const [meant, another] = pathsIn(task).filter((each) => baseName(each) === baseName(path))
  if (!meant || another || !path.startsWith('/')) return undefined
  const known = draft.request.messages
    .filter(({ role }) => role !== 'assistant')
    .flatMap((message) => textOf(message).match(ABSOLUTE_PATH) ?? [])
  // The working folder is among them, if the host tells it at all.
  return known.length && !known.some((folder) => path.startsWith(folder)) ? meant : undefined
}

function hasSeen(path: string, scene: Scene): boolean {
  const about = scene.itemsAbout(path)
  // One read that failed may have had wrong arguments.
  return about.length > 1 || about.some(({ verdict }) => verdict !== 'failed')
}

function inFilesSpacing(
  tool: string,
  input: JsonObject,
  { path, replacements: [given, another] }: Extract<FileUse, { action: 'edit' }>,
  scene: Scene,
): Detour | undefined {
  const mended = given && !another && respaced(given, scene.textOnDisk(path))
  if (!given || !mended) return undefined
  const swap = (key: string, value: unknown): unknown => {
    if (/path/i.test(key)) return value
    return value === given.from ? mended.from : value === given.to ? mended.to : value
  }
  return { tool, input: JSON.parse(JSON.stringify(input), swap) }
}

function lookUp(tool: string, input: JsonObject, scene: Scene): Detour | undefined {
  const { profile } = scene.draft
  const [use, other] = profile.fileUses?.(roleOf(profile, tool), input) ?? []
  const reader = scene.toolFor('read')
  const pathKey = Object.keys(input).find((key) => input[key] === use?.path && /path/i.test(key))
  if (!use || other || !reader || !pathKey) return undefined
  const path = (use.action !== 'write' && pathOfUser(use.path, scene)) || use.path
  if (use.action === 'read')
    return path === use.path ? undefined : { tool, input: { ...input, [pathKey]: path } }
  if (hasSeen(path, scene))
    return use.action === 'edit' ? inFilesSpacing(tool, input, use, scene) : undefined
  const read = { tool: reader, input: { [pathKey]: path } }
  if (use.action === 'edit') return { ...read, note: `[${howToEdit(scene, tool)}]` }
  if (allowsLoss(scene.task) || !scene.textOnDisk(path).trim()) return undefined
  return { ...read, note: '[This file exists, so nothing was written. Keep its lines.]' }
}

export function detourFor(tool: string, input: JsonObject, scene: Scene): Detour | undefined {
  const move = moveBy(tool, input, scene)
  return move && 'detour' in move ? move.detour : lookUp(tool, input, scene)
}
