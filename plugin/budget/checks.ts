/** What the budget says of the calls that answer one request. */
import type { CallChecks } from '../protocol/checks.ts'
import { detourFor, isPlanned, lostCallOf } from './guide/detours.ts'
import { harmOf } from './guide/harm.ts'
import type { Scene } from './guide/scene.ts'
import { doubtOf } from './guide/trust.ts'
import type { Wanted } from './memory.ts'
import { objectTo } from './objections.ts'

/** `note` is what we added to the request. */
export function checksFor(
  scene: Scene,
  note: string | undefined,
  wanted: Wanted,
): Partial<CallChecks> {
  const { draft } = scene
  // A planned call rests on the user's words and the disk, and not on what the model saw.
  const unlessPlanned =
    (check: CallChecks['objectTo']): CallChecks['objectTo'] =>
    (tool, input) =>
      scene.isTiny && isPlanned(tool, input, scene) ? undefined : check(tool, input)
  const objections = {
    objectTo: unlessPlanned((tool, input) => objectTo(tool, input, draft, wanted)),
  }
  if (!draft.isGuided) return objections
  return {
    ...objections,
    lostCall: lostCallOf(scene),
    detourFor: (tool, input) => detourFor(tool, input, scene),
    doubtOf: unlessPlanned((tool, input) => doubtOf(tool, input, scene)),
    harmOf: unlessPlanned((tool, input) => harmOf(tool, input, scene, note)),
  }
}
