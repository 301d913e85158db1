/** Reads and rebuilds a server's responses. */
import { errorBody } from '../protocol/error-response.ts'
import { parseObject } from '../protocol/json.ts'
import { readBounded } from '../servers/client.ts'

const MAX_ERROR_BYTES = 65_536

/** Leaves the body for the host to read. */
export const errorTextOf = (response: Response): Promise<string> =>
  readBounded(response.clone(), MAX_ERROR_BYTES)

export const discard = (response: Response): void => void response.body?.cancel().catch(() => {})

export function withBody(
  { status, statusText, headers: own }: Response,
  body: ReadableStream | string,
): Response {
  const headers = new Headers(own)
  headers.delete('content-length')
  headers.delete('content-encoding')
  return new Response(body, { status, statusText, headers })
}

/** Once the stream has started, an error can only go inside it. */
export async function errorEventOf(response: Response): Promise<string> {
  const text = await readBounded(response, MAX_ERROR_BYTES)
  const error = parseObject<{ error: unknown }>(text)?.error
  const data = error
    ? JSON.stringify({ error: typeof error === 'string' ? { message: error } : error })
    : errorBody(`The server answered ${response.status}: ${text.slice(0, 300)}`)
  return `data: ${data}\n\ndata: [DONE]\n\n`
}
