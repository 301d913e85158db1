export const errorBody = (message: string): string =>
  JSON.stringify({ error: { message, type: 'invalid_request_error', code: 'toolcall_guard' } })

/** Hosts show a plain 400 once and end the turn. */
export const errorResponse = (message: string): Response =>
  new Response(errorBody(message), { status: 400, headers: { 'content-type': 'application/json' } })
