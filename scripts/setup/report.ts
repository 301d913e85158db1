import { describeError, printable } from '../../plugin/errors.ts'

/** A fault in a step fails the command, but does not keep other hosts from being served. */
export function attempt(title: string, step: () => void): void {
  try {
    step()
  } catch (error) {
    const fromSystem = (error as NodeJS.ErrnoException).syscall !== undefined
    const remedy = fromSystem
      ? '. Check the free space and the permissions there, then run this again.'
      : ''
    console.error(printable(`${title}: ${describeError(error)}${remedy}`))
    process.exitCode = 1
  }
}
