/** Says why a call cannot run, in words that suit both the model and the user. */
import type { CallFault } from '../toolbox.ts'
import { firstNameIn, nearestNames } from './names.ts'

/** Anything else may be an argument's value, or hold control characters. */
const isPlainName = (text: string): boolean => /^[\p{L}\p{N}_.:-]{1,64}$/u.test(text)

const theCall = (tool: string | undefined): string =>
  tool === undefined ? 'The tool call' : `The call to "${tool}"`

export function unknownTool(written: string, offered: string[]): CallFault {
  const name = firstNameIn(written)
  const problem = isPlainName(name) ? `There is no tool named "${name}"` : 'The call names no tool'
  const nearest = nearestNames(name, offered).map((tool) => `"${tool}"`)
  const hint = nearest.length > 0 ? ` (the nearest on offer: ${nearest.join(', ')})` : ''
  return { kind: 'unknown tool', detail: `${problem}${hint}.` }
}

export function missingArguments(tool: string, keys: string[]): CallFault {
  const list = keys.map((key) => `"${key}"`).join(', ')
  const detail = `${theCall(tool)} lacks the required argument${keys.length > 1 ? 's' : ''} ${list}.`
  return { kind: 'missing argument', tool, detail }
}

export function brokenCall(tool: string | undefined, cut: boolean): CallFault {
  const named = tool === undefined ? {} : { tool }
  if (cut)
    return { kind: 'cut call', ...named, detail: `${theCall(tool)} was cut off before its end.` }
  const detail = `${theCall(tool)} is malformed, so its arguments cannot be read.`
  return { kind: 'unreadable arguments', ...named, detail }
}

export function invalidArgument(tool: string, key = ''): CallFault {
  const which = isPlainName(key) ? `an argument "${key}" that does` : 'arguments that do'
  const detail = `${theCall(tool)} has ${which} not fit the tool's schema.`
  return { kind: 'unreadable arguments', tool, detail }
}
