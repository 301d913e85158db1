/**
 * The whole tasks, with model-labelled outcomes. All tasks of a half share one project, because a host
 * puts its rules and skills early in the prompt and the server caches only an unchanged start.
 */
import { HALVES } from '../halves.ts'
import * as heldOut from './held-out.ts'
import type { Task } from './task.ts'
import * as tuning from './tuning.ts'

export const TASKS: Task[] = HALVES.flatMap((half) => {
  const { ENTRIES, PROJECT } = half === 'tuning' ? tuning : heldOut
  return Object.entries(ENTRIES).map(([id, entry]) => ({ id, half, project: PROJECT, ...entry }))
})
