/**
 * A small model cannot put a move or a copy into a command, and rewrites the file instead. So it is offered a tool
 * for each, and the host gets the call as a command that overwrites nothing.
 */
import { posix } from 'node:path'
import type { Tool } from '../../protocol/chat.ts'
import type { Detour } from '../../protocol/checks.ts'
import type { JsonObject } from '../../protocol/json.ts'
import type { Scene } from './scene.ts'
import type { Move } from './task/places.ts'

export const MOVE_TOOL = 'move_file'
export const COPY_TOOL = 'copy_file'

const PROGRAMS = new Map([
  [MOVE_TOOL, { program: 'mv', description: 'Move or rename a file.' }],
  [COPY_TOOL, { program: 'cp', description: 'Copy a file.' }],
])

/** It needs no quoting in any shell, is no option, and does not lead out of the working folder. */
const PLAIN_PATH = /^(?![-/]|\.\.(?:\/|$))[\p{L}\p{N}_./-]+$/u

const MOVE_COMMAND =
  /^(?:mkdir -p \S+ && )?(?<program>mv|cp) (?:-n )?(?<source>\S+) (?<target>\S+)$/

/** What a command does, if it only moves or copies a file. */
export function movedBy(command: string): Move | undefined {
  const { program, source, target } = MOVE_COMMAND.exec(command)?.groups ?? {}
  if (!source || !target) return undefined
  const destination = posix.join(target, target.endsWith('/') ? posix.basename(source) : '')
  return { source, destination, isCopy: program === 'cp' }
}

export const MOVE_TOOLS: Tool[] = [...PROGRAMS].map(([name, { description }]) => ({
  type: 'function',
  function: {
    name,
    description,
    parameters: {
      type: 'object',
      properties: { source: { type: 'string' }, destination: { type: 'string' } },
      required: ['source', 'destination'],
    },
  },
}))

/** The path from the first of its names that the user said. */
function fromUsersName(path: string, task: string): string {
  const said = new Set(task.split(/[^\w.-]+|\.(?!\w)/))
  const names = path.split('/').filter(Boolean)
  const first = names.findIndex((name) => said.has(name))
  return first < 0 ? path : names.slice(first).join('/')
}

function plainPath(given: unknown, scene: Scene): string | undefined {
  if (typeof given !== 'string' || !given) return undefined
  const path = posix.normalize(scene.inWorkingFolder(given))
  const isInvented = scene.isOutside(path) && !scene.namesRootOf(path)
  const meant = isInvented ? fromUsersName(path, scene.task) : path
  return PLAIN_PATH.test(meant) ? meant : undefined
}

/** The command for a call of one of these tools, or why there is none. Nothing for any other tool. */
export function moveBy(
  tool: string,
  input: JsonObject,
  scene: Scene,
): { command: Detour } | { refusal: string } | undefined {
  const program = PROGRAMS.get(tool)?.program
  const shell = scene.toolFor('shell')
  if (!program || !shell || !scene.draft.offersMoves) return undefined
  const [source, given] = [input.source, input.destination].map((path) => plainPath(path, scene))
  if (!source || !given || !scene.isFile(source))
    return {
      refusal: `${tool} takes only a file that exists, and plain paths inside the project. Anything else needs ${shell}.`,
    }
  // With the slash, a folder that is missing is an error and not the file's new name.
  const isShortened = posix.basename(source).startsWith(`${posix.basename(given)}.`)
  const isFolder = !posix.extname(given) && posix.extname(source) && !isShortened
  const destination = isFolder ? posix.join(given, '/') : given
  const taken = [given, posix.join(given, posix.basename(source))].find((path) =>
    scene.isFile(path),
  )
  if (taken)
    return { refusal: `${JSON.stringify(taken)} exists, and ${tool} never overwrites a file.` }
  // PowerShell has neither option.
  const isPosix = scene.draft.workingFolder?.startsWith('/')
  const folder = posix.dirname(`${destination}.`)
  const isNew = isPosix && !scene.isFolder(folder) && scene.task.includes(posix.basename(folder))
  // An earlier call of the same reply may yet make that file.
  const move = `${program}${isPosix ? ' -n' : ''} ${source} ${destination}`
  const command = isNew ? `mkdir -p ${folder} && ${move}` : move
  return { command: { tool: shell, input: { command } } }
}
