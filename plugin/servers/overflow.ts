/** Reads an overflow error. Gateways pass errors on, so every kind's words are tried. */
import { SERVER_KINDS } from './kinds.ts'
import type { ErrorWords } from './server.ts'

export interface Overflow {
  window?: number
  promptTokens?: number
}

const patternsFor = (meaning: keyof ErrorWords): RegExp[] =>
  SERVER_KINDS.flatMap(({ errors }) => errors?.[meaning] ?? [])

const says = (text: string, meaning: keyof ErrorWords): boolean =>
  patternsFor(meaning).some((pattern) => pattern.test(text))

const numberIn = (text: string, meaning: keyof ErrorWords): number | undefined =>
  patternsFor(meaning)
    .map((pattern) => Number(pattern.exec(text)?.[1]))
    .find((number) => number > 0)

export function readOverflow(errorBody: string): Overflow | undefined {
  const window = numberIn(errorBody, 'window')
  if (window) return { window, promptTokens: numberIn(errorBody, 'promptTokens') }
  return says(errorBody, 'tooLong') ? {} : undefined
}

export const showsCrowding = (errorBody: string): boolean => says(errorBody, 'crowded')
