/** Tells a small model what to do next, at the end of a request. */
import { isSameFile } from '../history/files.ts'
import { type Item, isResult } from '../history/items.ts'
import { movedBy } from './moves.ts'
import { bodyOf } from './plan.ts'
import { callIn, howToEdit, pointerFor } from './pointers.ts'
import type { Scene } from './scene.ts'
import { asksForChange, onlyAsks } from './task/mood.ts'
import { FILE, MARK } from './task/phrase.ts'

const LONGEST_SKILL = 300
/** Not every host gives a command's exit code, so anything longer than this may be an error. */
const NO_OUTPUT = '(no output)'
const ABOUT_PROJECT =
  /\b(?:files?|folders?|project|repo\w*|code\w*|our|we|my|this|here)\b|文件|目录|项目|代码|仓库|我们|这[个里]/i

function afterSkill(skill: Item, scene: Scene): string {
  const body = bodyOf(skill, scene)
  return body && body.length <= LONGEST_SKILL
    ? `Now follow the skill, which says: ${body}`
    : 'Now do what these instructions say.'
}

function afterRead(path: string, scene: Scene): string | undefined {
  const { phrase, warning } = scene
  if (warning) return `Project rule: ${warning}`
  const isTarget =
    asksForChange(phrase) && phrase.all(FILE).some((named) => isSameFile(named, path))
  const isUntouched = scene.itemsAbout(path).every(({ call }) => call?.role === 'read')
  return isTarget && isUntouched ? howToEdit(scene) : undefined
}

function afterFailure({ call }: Item, scene: Scene): string | undefined {
  if (call?.role === 'edit') return 'Call it again, with the old text copied exactly from the file.'
  if (call?.role !== 'read' && call?.role !== 'skill') return undefined
  return (
    (scene.turn.results.length === 1 && pointerFor(scene)) ||
    'Try again with the names in the task, or with another tool.'
  )
}

function afterResult(result: Item, scene: Scene): string | undefined {
  if (result.verdict === 'failed') return afterFailure(result, scene)
  if (result.kind === 'skill') return afterSkill(result, scene)
  if (result.file) return afterRead(result.file.path, scene)
  // These print nothing, which a small model takes for a failure.
  const hasMoved = movedBy(String(result.call?.input.command))
  return hasMoved && result.text.trim().length <= NO_OUTPUT.length
    ? 'That worked. Go on with any other part of the task.'
    : undefined
}

const joined = (...lines: (string | false | undefined)[]): string | undefined =>
  [...new Set(lines)].filter(Boolean).join('\n') || undefined

/** A tiny model calls some tool or other, even for a question that has nothing to do with the project. */
function toOwnAnswer({ isTiny, phrase }: Scene): string | undefined {
  const isGeneral = onlyAsks(phrase) && !phrase.says(ABOUT_PROJECT) && !phrase.all(MARK).length
  return isTiny && isGeneral
    ? 'If this is general knowledge, answer it yourself, with no tool.'
    : undefined
}

export interface Advice {
  text: string | undefined
  /** It goes in a message of its own, and not at the end of a result. */
  standsAlone?: boolean
}

/** After the user's words: `note` and a pointer. After a result: the task once more, `note` and advice. */
export function adviceFor(scene: Scene, note: string | undefined): Advice {
  const { items, current, newest } = scene.draft.history
  const { shortTask: task, planned, isTiny, phrase } = scene
  const last = items.at(-1)
  // A tiny model follows only a bare order, in the user's voice.
  if (isTiny && planned && planned.kind !== 'start')
    return { text: joined(note, `Call ${callIn(planned)}.`), standsAlone: true }
  if (!last || !isResult(last)) {
    const opensTurn = [...current].every((item) => newest.has(item))
    const pointer = opensTurn && pointerFor(scene)
    return { text: joined(note, pointer ? `[${pointer}]` : opensTurn && toOwnAnswer(scene)) }
  }
  // Only the user may say what follows a refusal. A tiny model answers best from a bare result.
  const isAnswerDue = isTiny && last.verdict === 'done' && onlyAsks(phrase)
  if (last.worth === 'user' || isAnswerDue) return { text: note }
  const advice = afterResult(last, scene)
  const lead = joined(note, advice && !note?.includes(advice) && `[${advice}]`)
  return { text: lead && joined(task && `[The user's task: ${task}]`, lead) }
}
