import { describeError, printable } from '../../plugin/errors.ts'
import { print } from '../commands/adapters.ts'

/** Runs a step and prints its outcome. A fault fails the command, but does not keep other hosts from being served. */
export function attempt(title: string, step: () => string | undefined): void {
  try {
    const outcome = step()
    if (outcome) print(`${title}: ${outcome}`)
  } catch (error) {
    const fromSystem = (error as NodeJS.ErrnoException).syscall !== undefined
    const remedy = fromSystem
      ? '. Check the free space and the permissions there, then run this again.'
      : ''
    console.error(printable(`${title}: ${describeError(error)}${remedy}`))
    process.exitCode = 1
  }
}
