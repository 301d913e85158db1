import { GuardError } from './errors.ts'

/** Decodes a file that a user saved. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new GuardError(
      `${name} is not UTF-8 text.`,
      'Save it as UTF-8 (not UTF-16, GBK or ANSI).',
    )
  }
}

/** Groups digits without Intl, whose first use costs milliseconds at start-up. */
export const withCommas = (count: number): string =>
  String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',')

/** A word that any shell takes as it is, or else a placeholder for the user to fill in. */
export const forShell = (word: string, placeholder: string): string =>
  /^\w[\w.:/-]*$/.test(word) ? word : placeholder
