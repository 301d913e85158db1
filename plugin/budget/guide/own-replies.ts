/** The steps in which a tiny model is not asked, since it could only get them wrong. None changes a file or runs a program of the project. */
import type { OwnReply } from '../../protocol/own-reply.ts'
import { closingFor } from './plan.ts'
import type { Scene } from './scene.ts'

export function ownReplyFor(scene: Scene): OwnReply | undefined {
  if (!scene.isTiny) return undefined
  const { planned } = scene
  if (planned) return planned.kind === 'look' ? planned : undefined
  const closing = closingFor(scene)
  return closing && `toolcall-guard: ${closing}`
}
