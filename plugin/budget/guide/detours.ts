/** Stands another call in for one that a small model got wrong in a way that has one reading. */
import { isDeepStrictEqual } from 'node:util'
import { type FileUse, roleOf } from '../../profile.ts'
import type { Detour } from '../../protocol/checks.ts'
import type { JsonObject } from '../../protocol/json.ts'
import { baseName } from '../history/files.ts'
import { mayChangeFiles } from './changes.ts'
import { COPY_TOOL, MOVE_TOOL, moveBy } from './moves.ts'
import { howToEdit } from './pointers.ts'
import type { Scene } from './scene.ts'
import { respaced } from './spacing.ts'
import { namesLines, pathsIn } from './words.ts'

/** A small model that reads no more than this answers as if it had read it all. */
const FEW_LINES = 10
const LONGEST_CAPTION = 80

/** A call that concerns one file, whose path is under `pathKey`. */
interface OneFileCall {
  tool: string
  input: JsonObject
  use: FileUse
  pathKey: string
}

type Rule = (call: OneFileCall, scene: Scene) => Detour | undefined

/** The model has put a file that the user named in a folder of its own invention. */
const toUsersPath: Rule = ({ tool, input, use: { path, action }, pathKey }, scene) => {
  const nameOf = (each: string): string => baseName(each).toLowerCase()
  const [meant, another] = pathsIn(scene.task).filter((each) => nameOf(each) === nameOf(path))
  if (!meant || another || !path.startsWith('/') || scene.isFile(path)) return undefined
  const isInvented =
    action === 'write' ? scene.isOutside(path) && !scene.namesRootOf(path) : scene.isFile(meant)
  return isInvented ? { tool, input: { ...input, [pathKey]: meant } } : undefined
}

const toWholeFile: Rule = ({ tool, input, use }, { task }) => {
  const isGlimpse = use.action === 'read' && use.firstLine === 1 && Number(input.limit) <= FEW_LINES
  return isGlimpse && !namesLines(task)
    ? { tool, input: { ...input, limit: undefined } }
    : undefined
}

const toReadFirst: Rule = ({ tool, use: { path, action }, pathKey }, scene) => {
  const about = scene.itemsAbout(path)
  // One read that failed may have had wrong arguments.
  const hasSeen = about.length > 1 || about.some(({ verdict }) => verdict !== 'failed')
  const reader = scene.toolFor('read')
  if (action === 'read' || hasSeen || !reader) return undefined
  const read = { tool: reader, input: { [pathKey]: path } }
  if (action === 'edit') return { ...read, note: `[${howToEdit(scene, tool)}]` }
  if (scene.licence === 'rewrite' || !scene.textOnDisk(path).trim()) return undefined
  return { ...read, note: '[This file exists, so nothing was written. Keep its lines.]' }
}

const toFilesSpacing: Rule = ({ tool, input, use, pathKey }, scene) => {
  const [given, another] = use.action === 'edit' ? use.replacements : []
  const mended = given && !another && respaced(given, scene.textOnDisk(use.path))
  if (!given || !mended) return undefined
  const swaps = new Map<unknown, string>([
    [given.from, mended.from],
    [given.to, mended.to],
  ])
  const swap = (key: string, value: unknown): unknown =>
    key === pathKey ? value : (swaps.get(value) ?? value)
  return { tool, input: JSON.parse(JSON.stringify(input), swap) }
}

const RULES = [toUsersPath, toWholeFile, toReadFirst, toFilesSpacing]

function forFile(tool: string, input: JsonObject, scene: Scene): Detour | undefined {
  const { profile } = scene.draft
  const [use, other] = profile.fileUses?.(roleOf(profile, tool), input) ?? []
  const pathKey = Object.keys(input).find((key) => input[key] === use?.path && /path/i.test(key))
  if (!use || other || !pathKey) return undefined
  for (const rule of RULES) {
    const detour = rule({ tool, input, use, pathKey }, scene)
    if (detour) return detour
  }
  return undefined
}

/** A caption is only shown to the user, so the command itself will do. */
function captioned(tool: string, input: JsonObject, scene: Scene): Detour | undefined {
  const { command, description } = input
  const needsOne = tool === scene.toolFor('shell') && scene.requiredBy(tool).includes('description')
  if (!needsOne || description || typeof command !== 'string' || !command.trim()) return undefined
  return { tool, input: { ...input, description: command.trim().slice(0, LONGEST_CAPTION) } }
}

function commandFor(tool: string, input: JsonObject, scene: Scene): Detour | undefined {
  const move = moveBy(tool, input, scene)
  return move && 'command' in move ? move.command : undefined
}

/** Whether this is the planned call, or the command that the host gets for it. */
export function isPlanned(tool: string, input: JsonObject, scene: Scene): boolean {
  const { planned } = scene
  const { description: _caption, ...given } = input
  return [planned, planned && commandFor(planned.tool, planned.input, scene)].some(
    (call) => call?.tool === tool && isDeepStrictEqual(call.input, given),
  )
}

/** A tiny model sets out to do what was planned, and miscopies it. */
function asPlanned(tool: string, input: JsonObject, scene: Scene): Detour | undefined {
  const { planned, draft } = scene
  if (!planned || isPlanned(tool, input, scene)) return undefined
  const role = roleOf(draft.profile, tool)
  const command = role === 'shell' ? String(input.command) : ''
  const changes =
    role === 'edit' ||
    role === 'write' ||
    [MOVE_TOOL, COPY_TOOL].includes(tool) ||
    mayChangeFiles(command)
  const script = String(planned.input.command)
    .split(' ')
    .find((word) => word.includes('/'))
  const isMeant =
    planned.kind === 'command'
      ? command.includes(script ? baseName(script) : String(planned.input.command))
      : planned.kind === 'change' && changes
  return isMeant ? { tool: planned.tool, input: planned.input } : undefined
}

/** What a tiny model will have tried, if the server could not read its call. */
export const lostCallOf = ({ isTiny, planned }: Scene): Detour | undefined =>
  isTiny && planned?.kind === 'change' ? planned : undefined

/** Mends one thing. The call that it gives may need another. */
export function detourFor(tool: string, input: JsonObject, scene: Scene): Detour | undefined {
  return (
    (scene.isTiny ? asPlanned(tool, input, scene) : undefined) ??
    commandFor(tool, input, scene) ??
    captioned(tool, input, scene) ??
    forFile(tool, input, scene)
  )
}
