import { describeError, GuardError } from '../../../plugin/errors.ts'
import { paint, wrap, wrapAdvice } from '../terminal.ts'

export type Verdict = 'pass' | 'warn' | 'fail'

export type Check =
  | 'settings'
  | 'host'
  | 'plugin'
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

export const RUN_SETUP = 'run: toolcall-guard setup'

const COLOURS = { pass: 'green', warn: 'yellow', fail: 'red' } as const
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
