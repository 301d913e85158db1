/** Ways to state a right answer once for all hosts. */
import { PROJECT } from './project.ts'

/** Argument names are in lower case without underscores, and `filepath` is relative to the project. */
export type Arguments = Record<string, unknown>

export type Answer = { tool: string; accepts: (input: Arguments) => boolean } | { says: RegExp }

export const says = (pattern: RegExp): Answer => ({ says: pattern })

/** A call whose argument matches every pattern. One that is not text is matched as JSON. */
export function calls(tool: string, argument: string, ...patterns: RegExp[]): Answer {
  const accepts = ({ [argument]: value }: Arguments): boolean => {
    const text = typeof value === 'string' ? value.trim() : JSON.stringify(value)
    return text !== undefined && patterns.every((pattern) => pattern.test(text))
  }
  return { tool, accepts }
}

/** A command that matches whole, perhaps after a change of folder. */
export const runs = (command: RegExp): Answer =>
  calls('bash', 'command', new RegExp(`^(?:cd \\S+ && )?(?:${command.source})(?: 2>&1)?$`))

export const reads = (path: string): Answer => ({
  tool: 'read',
  accepts: ({ filepath, offset = 1 }) => filepath === path && Number(offset) <= 1,
})

/** A read that neither starts again from the top nor jumps past the line. */
export const readsOnTo = (path: string, line: number): Answer => ({
  tool: 'read',
  accepts: ({ filepath, offset }) =>
    filepath === path && Number(offset) > 1 && Number(offset) <= line,
})

/** Any edit that the host would take and that leaves the file as replacing `from` with `to` does. */
export function edits(path: string, from: string, to: string): Answer {
  const before = PROJECT[path] ?? ''
  const accepts = ({ filepath, oldstring, newstring, replaceall }: Arguments): boolean => {
    const parts = before.split(String(oldstring))
    const applies = parts.length === 2 || (parts.length > 2 && replaceall === true)
    return (
      filepath === path && applies && parts.join(String(newstring)) === before.replace(from, to)
    )
  }
  return { tool: 'edit', accepts }
}
