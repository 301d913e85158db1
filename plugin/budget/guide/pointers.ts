/** A small model overlooks what stands far from the user's words, so one line after them points to where to start. */
import { isJsonObject, type JsonObject } from '../../protocol/json.ts'
import { focusOn } from '../history/relevance.ts'
import { skillsIn } from '../preamble/skills.ts'
import { COPY_TOOL, MOVE_TOOL } from './moves.ts'
import type { Scene } from './scene.ts'
import {
  commandOfRule,
  commandToRun,
  fileToMove,
  isPlainOrder,
  isQuestion,
  nameToFind,
  pathsIn,
  pathToCreate,
} from './words.ts'

/** A rule or a skill fits if it holds more than this share of the task's terms. */
const SHARED_TERMS = 0.5
const LONGEST_RULE = 300
const HOLDS_COMMAND = /`[^`]*[ /][^`]*`/

type Pointer = (task: string, scene: Scene) => string | undefined

const termsOf = (text: string): Set<string> =>
  new Set([...focusOn(text, 1).keys()].map((term) => term.replace(/s$/, '')))

/** The one candidate that shares the most of the task's terms, if it shares enough. */
function bestFor<Candidate>(
  task: string,
  candidates: Candidate[],
  textOf: (candidate: Candidate) => string,
): Candidate | undefined {
  const wanted = [...termsOf(task)]
  const [best, next] = candidates
    .map((candidate) => {
      const held = termsOf(textOf(candidate))
      return { candidate, shared: wanted.filter((term) => held.has(term)).length }
    })
    .sort((a, b) => b.shared - a.shared)
  const fits = best && best.shared > wanted.length * SHARED_TERMS && best.shared !== next?.shared
  return fits ? best.candidate : undefined
}

/** The lines of the project's rules that give a command. */
function commandRules({ draft }: Scene): string[] {
  const { history, profile, originalSystem } = draft
  const files = [
    profile.instructionsInSystem?.exec(originalSystem)?.[0] ?? '',
    ...history.textsOf('instructions'),
  ].flatMap(
    (text) => profile.instructionFiles?.(text) ?? { path: '', section: text, isDiff: false },
  )
  // A later text of a file replaces an earlier one, and a diff leaves no whole text to quote.
  return [...new Map(files.map((file) => [file.path, file])).values()]
    .flatMap(({ section, isDiff }) => (isDiff ? [] : section.split('\n')))
    .filter((line) => HOLDS_COMMAND.test(line) && line.length <= LONGEST_RULE)
    .map((line) => line.replace(/^\s*[-*] /, ''))
}

const callOf = (tool: string, input: JsonObject): string =>
  `call ${tool} with {${Object.entries(input)
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)}`)
    .join(', ')}}`

export function howToEdit(scene: Scene, editor = scene.toolFor('edit')): string | undefined {
  if (!editor) return undefined
  const keys = scene.requiredBy(editor).map((key) => {
    const inner = scene.schemaOf(editor).properties?.[key]?.items
    const needed = isJsonObject(inner) && Array.isArray(inner.required) ? inner.required : []
    return needed.length ? `${key}, each with ${needed.join(' and ')}` : key
  })
  return `To change it, call ${editor} with ${keys.join(', ')}.`
}

const toCommand: Pointer = (task, scene) => {
  const [command, shell] = [commandToRun(task), scene.toolFor('shell')]
  if (!command || !shell || !isPlainOrder(task)) return undefined
  return `To run it, ${callOf(shell, { command })}.`
}

const toNewFile: Pointer = (task, scene) => {
  const [path, writer] = [pathToCreate(task), scene.toolFor('write')]
  if (!path || !writer || scene.isFile(path)) return undefined
  return `To create it, call ${writer} with ${scene.requiredBy(writer)[0]} "${path}".`
}

const toMove: Pointer = (task, scene) => {
  const { path, isCopy } = fileToMove(task) ?? {}
  if (!path || !scene.isFile(path) || !scene.draft.offersMoves) return undefined
  const [verb, tool] = isCopy ? ['copy', COPY_TOOL] : ['move or rename', MOVE_TOOL]
  return `To ${verb} it, call ${tool} with source "${path}".`
}

const toNamedFile: Pointer = (task, scene) => {
  const path = pathsIn(task).find((each) => scene.isFile(each))
  const reader = scene.toolFor('read')
  if (!path || !reader || scene.itemsAbout(path).length) return undefined
  return `To see ${path}, call ${reader}.`
}

const toSearch: Pointer = (task, scene) => {
  const name = nameToFind(task)
  const { profile, toolNames } = scene.draft
  const search = name && profile.searchFor?.(name, toolNames)
  return search && `To find it, ${callOf(search.tool, search.input)}.`
}

const toSkill: Pointer = (task, scene) => {
  const { profile, preamble, history } = scene.draft
  if (history.skills.length) return undefined
  const skills = skillsIn(preamble.at(0).skillList || scene.draft.originalSystem, profile)
  const skill = bestFor(task, skills, ({ name, description }) => `${name} ${description}`)
  if (!skill) return undefined
  const [loader, reader] = [scene.toolFor('skill'), scene.toolFor('read')]
  if (loader)
    return `A skill may fit. To load it, call ${loader} with ${scene.requiredBy(loader)[0]} "${skill.name}".`
  return (
    reader &&
    skill.location &&
    `A skill may fit. To load it, call ${reader} with path "${skill.location}".`
  )
}

const toRule: Pointer = (task, scene) => {
  const rule = bestFor(task, commandRules(scene), String)
  if (!rule) return undefined
  const [command, shell] = [commandOfRule(rule), scene.toolFor('shell')]
  const howToRun =
    command && shell && isPlainOrder(task) && !isQuestion(task)
      ? ` To do so, ${callOf(shell, { command })}.`
      : ''
  return `Project rule: ${rule}${howToRun}`
}

const POINTERS = [toCommand, toMove, toNewFile, toNamedFile, toSearch, toSkill, toRule]

export function pointerFor(scene: Scene): string | undefined {
  const task = scene.shortTask
  for (const pointer of task ? POINTERS : []) {
    const line = pointer(task, scene)
    if (line) return line
  }
  return undefined
}
