import { describeError, printable } from '../../plugin/errors.ts'
import { print } from '../commands/adapters.ts'

/** Runs a step and prints its outcome. A fault fails the command, but does not keep other hosts from being served. */
export function attempt(title: string, step: () => string | undefined): void {
  try {
    const outcome = step()
    if (outcome) print(`${title}: ${outcome}`)
  } catch (error) {
    console.error(printable(`${title}: ${describeError(error)}`))
    process.exitCode = 1
  }
}
