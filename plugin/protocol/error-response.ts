export const errorBody = (message: string): string =>
  JSON.stringify({ error: { message, type: 'invalid_request_error', code: 'toolcall_guard' } })

/** Hosts show a plain 400 once and end the turn. */
export const errorResponse = (message: string): Response =>
  new Response(errorBody(message), { status: 400, headers: { 'content-type': 'application/json' } })

/** Hosts search an error's text for these statuses, even inside other numbers, and then retry or blame the key. */
export const STATUS_LOOKALIKE = /429|50[0234]|524|\b40[13]\b/g

/** Breaks them up with an invisible joiner. */
export const withoutStatusLookalikes = (text: string): string =>
  text.replace(STATUS_LOOKALIKE, (digits) => `${digits[0]}\u2060${digits.slice(1)}`)
