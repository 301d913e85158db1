/** Most changes that a tiny model makes on its own are wrong. So one runs only if the user's words bear it out. */
import { posix } from 'node:path'
import type { JsonObject } from '../../protocol/json.ts'
import { baseName, type Change, isSameFile } from '../history/files.ts'
import { changesBy, mayChangeFiles, nameOf } from './changes.ts'
import { movedBy } from './moves.ts'
import { isGivenByRule, ruleAgainst } from './rules.ts'
import type { Scene } from './scene.ts'
import { isPlainOrder, onlyAsks } from './task/mood.ts'
import { FILE, FOLDER, NAME, QUOTE } from './task/phrase.ts'
import { fileToDelete, type Move } from './task/places.ts'

const NEEDS_NEW_LINES =
  /\b(?:add|write|insert) (?:\w+ ){0,3}(?:comment|docstring|function|method|class|test|section|paragraph|example)s?\b|[加写].{0,6}(?:注释|函数|方法|测试|段落|示例)/i
const GIVES_FREE_HAND = /\b(?:overwrite|rewrite|from scratch)\b|覆盖(?!率)|重写/i
const TOO_SMALL = 'A model this small is not trusted to'

function textAfter(change: Change, file: string): string {
  if (change.action === 'write') return change.text
  return change.replacements.reduce((text, { from, to }) => text.split(from).join(to), file)
}

function keepsEveryLine(before: string, after: string): boolean {
  const old = before.trimEnd().split('\n')
  const kept = after.split('\n').reduce((count, line) => count + Number(line === old[count]), 0)
  return kept >= old.length
}

/** Whether some change to the file may run that the user has not spelled out. */
export const mayImprovise = (path: string, scene: Scene): boolean =>
  scene.phrase.says(NEEDS_NEW_LINES) ||
  GIVES_FREE_HAND.test(scene.recentWords) ||
  scene.isModelsOwn(path) ||
  !scene.textOnDisk(path).trim()

export const toSpellOut = (path: string): string =>
  `${TOO_SMALL} work out a change to ${nameOf(path)}. Give the old text and the new, as in: in FILE, replace "old" with "new".`

function doubtOfChange(change: Change, scene: Scene): string | undefined {
  const { phrase, recentWords } = scene
  const [name, file] = [nameOf(change.path), scene.textOnDisk(change.path)]
  if (onlyAsks(phrase))
    return `The model tried to change ${name}, though you only asked a question. Ask again in other words.`
  if (!file.trim() || scene.isModelsOwn(change.path)) return undefined
  if (ruleAgainst(change.path, scene))
    return `A project rule warns against changing ${name}. Change the rule, or edit the file yourself.`
  if (!recentWords.includes(posix.parse(baseName(change.path)).name))
    return `The model tried to change ${name}, which you did not name. If you meant that file, name it.`
  const isComposed =
    phrase.says(NEEDS_NEW_LINES) &&
    !phrase.all(QUOTE).length &&
    keepsEveryLine(file, textAfter(change, file))
  return isComposed || GIVES_FREE_HAND.test(scene.recentWords) ? undefined : toSpellOut(change.path)
}

function isSaidMove({ source, destination: target }: Move, { phrase, task }: Scene): boolean {
  const named = phrase.all(`${NAME}|${FOLDER}`)
  const said = new Set(task.split(/[^\w.-]+|\.(?!\w)/))
  return (
    phrase.all(FILE).some((file) => isSameFile(file, source)) &&
    named.every((name) => `/${target}/`.includes(`/${posix.join(name, '.')}/`)) &&
    target.split('/').every((name) => said.has(name))
  )
}

function isBorneOut(command: string, scene: Scene): boolean {
  const { phrase, recentWords, draft } = scene
  const [move, deleted] = [movedBy(command), /^rm (?:-f )?(\S+)$/.exec(command)?.[1]]
  const texts = [recentWords, ...draft.history.textsOf('skill')]
  if (isGivenByRule(command, scene) || texts.some((text) => text.includes(command))) return true
  if (onlyAsks(phrase) || !isPlainOrder(phrase)) return false
  return move ? isSaidMove(move, scene) : isSameFile(deleted ?? '', fileToDelete(phrase) ?? command)
}

/** Why a tiny model's call must not run, and what the user can do. Asking it again only brings another guess. */
export function doubtOf(tool: string, input: JsonObject, scene: Scene): string | undefined {
  if (!scene.isTiny) return undefined
  const command = tool === scene.toolFor('shell') ? String(input.command) : ''
  if (mayChangeFiles(command) && !isBorneOut(command, scene))
    return `${TOO_SMALL} choose a command that moves, overwrites or deletes files. Give the paths, or the command in backticks.`
  return changesBy(tool, input, scene)
    .map((change) => doubtOfChange(change, scene))
    .find(Boolean)
}
