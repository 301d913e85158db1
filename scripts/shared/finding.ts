/** The outcome of one check, as `doctor` and `setup` print it. */
import { ownCommand } from '../../plugin/command.ts'
import { describeError, GuardError } from '../../plugin/errors.ts'
import { paint, wrap, wrapAdvice } from './terminal.ts'

export type Verdict = 'pass' | 'skip' | 'warn' | 'fail'

export type Check =
  | 'settings'
  | 'host'
  | 'plugin'
  | 'activity'
  | 'recognition'
  | 'last-request'
  | 'parser'
  | 'adapter'
  | 'conversations'
  | 'route'
  | 'server'
  | 'url'
  | 'model'
  | 'tools'
  | 'calls'
  | 'ids'
  | 'window'
  | 'declared-window'
  | 'first-request'

export interface Finding {
  check: Check
  verdict: Verdict
  message: string
  /** The next step. Every warning and failure has one. */
  next?: string
}

export const pass = (check: Check, message: string): Finding => ({
  check,
  verdict: 'pass',
  message,
})

/** A check that could not be made. The message says which, and why. */
export const skip = (check: Check, message: string, next?: string): Finding => ({
  check,
  verdict: 'skip',
  message,
  ...(next && { next }),
})

export const warn = (check: Check, message: string, next: string): Finding => ({
  check,
  verdict: 'warn',
  message,
  next,
})

export const fail = (check: Check, message: string, next: string): Finding => ({
  check,
  verdict: 'fail',
  message,
  next,
})

export const failureFrom = (check: Check, error: unknown): Finding =>
  error instanceof GuardError
    ? fail(check, error.message, error.remedy)
    : fail(check, describeError(error), 'Correct that and run this again.')

/** Ends a next step with one of our commands, spelt so that it works on this machine. */
export const runOwn = (words: string): string => `run: ${ownCommand()} ${words}`

const COLOURS = { pass: 'green', skip: 'gray', warn: 'yellow', fail: 'red' } as const
const INDENT = ' '.repeat(8)

export function linesOf({ verdict, message, next }: Finding): string[] {
  const [first = '', ...rest] = wrap(message, INDENT)
  const label = paint(COLOURS[verdict], verdict === 'fail' ? 'FAIL' : verdict)
  return [
    `  ${label}  ${first.slice(INDENT.length)}`,
    ...rest,
    ...(next ? wrapAdvice(next, `${INDENT}-> `) : []),
  ]
}

export function printFindings(findings: Finding[]): void {
  for (const finding of findings) console.log(linesOf(finding).join('\n'))
}
