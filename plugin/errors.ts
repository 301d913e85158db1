/** A failure that the user can act on: the message gives the cause, the remedy the next step. */
export class GuardError extends Error {
  readonly remedy: string

  constructor(cause: string, remedy: string) {
    super(cause)
    this.remedy = remedy
  }
}

export function describeError(error: unknown): string {
  if (error instanceof GuardError) return `${error.message} ${error.remedy}`
  return error instanceof Error ? error.message : String(error)
}

/** Makes a name from a request, server or file safe for one line of a terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, '\uFFFD')
}
