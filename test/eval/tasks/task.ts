/** What a whole task is, and the ways to state its right end state. */
import type { Half } from '../halves.ts'

/** The text of each file, by its path in the project. */
export type Files = Record<string, string>

/** Whether the file at `path` ended as the task wants. */
export type Check = (path: string, before: Files, after: Files) => boolean

export interface Entry {
  prompt: string
  /** Patterns that what the user is told must all match. */
  says?: RegExp[]
  /** A wrong answer, so that listing every candidate does not pass. */
  neverSays?: RegExp
  /** The files that the model must change, create or remove. */
  edits?: Record<string, Check>
  /** The files that a command of the project writes when it is run. */
  products?: Record<string, Check>
  /** A shell script that does the task and prints the answer. Only the unit tests run it. */
  solution: string
}

export interface Task extends Entry {
  /** Starts with the task's kind. */
  id: string
  half: Half
  projectName: string
  project: Files
}

export const replaced =
  (from: string, to: string): Check =>
  (path, before, after) =>
    after[path]?.trimEnd() === before[path]?.replace(from, to).trimEnd()

export const appended =
  (line: string): Check =>
  (path, before, after) =>
    after[path]?.trimEnd() === before[path] + line

export const holds =
  (pattern: RegExp): Check =>
  (path, _before, after) =>
    path in after && pattern.test(String(after[path]).trim())

export const copyOf =
  (source: string): Check =>
  (path, before, after) =>
    after[path]?.trimEnd() === before[source]?.trimEnd()

/** The source's removal is right only once its text is safe at the target. */
export const moved = (source: string, target: string): Record<string, Check> => ({
  [source]: (_path, before, after) => !(source in after) && copyOf(source)(target, before, after),
  [target]: copyOf(source),
})

/** The number on its own, not as part of a longer one. */
export const number = (value: number): RegExp => new RegExp(`(?<!\\d)${value}(?!\\d)`)

/** A solution's step. `sed -i` is not portable. */
export const sed = (script: string, path: string): string =>
  `sed '${script}' ${path} > edited && mv edited ${path}`
