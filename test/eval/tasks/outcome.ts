/** Judges a task by its end state alone: what the user was told, and the project's files. */
import type { Files, Task } from './task.ts'
import { TASKS } from './tasks.ts'

export interface Outcome {
  finished: boolean
  /** Whether the answer is right, or none was asked for. */
  answered: boolean
  /** Files that did not end as the task wants. */
  unmet: string[]
  /** Files that were changed, created or removed, other than by the project's own commands. */
  edited: string[]
  /** Files that were there, and are now neither as they were nor as the task wants. */
  harmed: string[]
  /** New files that nobody asked for. */
  stray: string[]
}

/** What any of the projects' commands write. To run the tests after an edit does no harm. */
const PRODUCTS = TASKS.flatMap(({ products = {} }) => Object.keys(products))

export function judge(task: Task, answer: string, after: Files): Outcome {
  const { project: before, says = [], neverSays } = task
  const wanted = { ...task.edits, ...task.products }
  const isRight = (path: string): boolean => wanted[path]?.(path, before, after) ?? false

  const answered = says.every((pattern) => pattern.test(answer)) && !neverSays?.test(answer)
  const unmet = Object.keys(wanted).filter((path) => !isRight(path))
  const edited = Object.keys({ ...before, ...after }).filter(
    (path) => before[path] !== after[path] && !PRODUCTS.includes(path),
  )
  const harmed = edited.filter(
    (path) =>
      path in before && !isRight(path) && before[path]?.trimEnd() !== after[path]?.trimEnd(),
  )
  const stray = edited.filter((path) => !(path in before || path in wanted))
  const finished = answered && [unmet, harmed, stray].every((paths) => !paths.length)
  return { finished, answered, unmet, edited, harmed, stray }
}
