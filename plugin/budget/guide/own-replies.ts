/** The steps in which a tiny model is not asked, since it could only get them wrong. None changes a file or runs a program of the project. */
import type { OwnReply } from '../../protocol/own-reply.ts'
import { closingFor } from './plan.ts'
import type { Scene } from './scene.ts'
import { isPlainOrder, onlyChanges } from './task/mood.ts'
import { FILE, FOLDER, NAME } from './task/phrase.ts'
import { mayImprovise, toSpellOut } from './trust.ts'

const EDITS =
  /\b(?:append|insert|change|fix|correct|edit|replace|swap|bump|raise|lower|increase|reduce|enable|disable|set|update)\b(?! (?:me|up))|改[成为一下]|修[改复正]|换成|替换|设[为成置]|追加|插入/i

/** No edit of the model's would run, and it often claims one that it has not made. */
function refusalFor(scene: Scene): string | undefined {
  const { phrase, turn } = scene
  const path = phrase.sole(`${FILE}|${NAME}|${FOLDER}`)
  const isEdit = phrase.says(EDITS) && onlyChanges(phrase) && isPlainOrder(phrase) && !scene.warning
  if (!path || !isEdit || turn.hasActed || turn.isAnswered || mayImprovise(path, scene))
    return undefined
  return turn.results.at(-1)?.file && `Nothing was changed. ${toSpellOut(path)}`
}

export function ownReplyFor(scene: Scene): OwnReply | undefined {
  if (!scene.isTiny) return undefined
  const { planned } = scene
  if (planned) return planned.kind === 'look' ? planned : undefined
  const closing = closingFor(scene) ?? refusalFor(scene)
  return closing && `toolcall-guard: ${closing}`
}
