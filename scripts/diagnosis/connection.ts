/** The commands' line to one server. It checks the URL and key that a user gave, and keeps an error's words. */
import { GuardError } from '../../plugin/errors.ts'
import { parseObject } from '../../plugin/protocol/json.ts'
import { type Answer, ServerClient } from '../../plugin/servers/client.ts'
import { isCloudUrl } from '../../plugin/servers/cloud.ts'
import { clip } from '../shared/terminal.ts'

const MAX_ANSWER_BYTES = 16 * 2 ** 20

export interface Endpoint {
  url: string
  headers: Record<string, string>
}

export const bearer = (key: unknown): Endpoint['headers'] =>
  typeof key === 'string' && key.trim() ? { authorization: `Bearer ${key.trim()}` } : {}

/** A URL that may hold a secret is not repeated in the error. */
export function checkedUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new GuardError(
      "The server's URL is not an http or https URL.",
      'Write it like http://127.0.0.1:11434/v1.',
    )
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new GuardError(
      `The URL of ${url.host} holds a login, a query or a fragment.`,
      'Give only the base URL, and the key apart from it.',
    )
  }
  if (isCloudUrl(url.href)) {
    throw new GuardError(
      `${url.host} is a cloud provider.`,
      'These commands are for servers that you host yourself.',
    )
  }
  return url.href.replace(/\/+$/, '')
}

/** Node's own error for a bad header would print the key. */
function checkedHeaders(headers: Endpoint['headers']): Headers {
  try {
    return new Headers(headers)
  } catch {
    throw new GuardError(
      'The API key or a header holds a character that HTTP cannot carry.',
      'Copy it in again.',
    )
  }
}

/** The words of an error answer, in any of the servers' forms. */
export function reasonOf({ status, text }: Answer): string {
  const { error, message } =
    parseObject<{ error: { message?: unknown }; message: unknown }>(text) ?? {}
  const words = [error?.message, error, message, text].find(
    (field) => typeof field === 'string',
  ) as string
  const brief = clip(words.slice(0, 1000).replace(/\s+/g, ' ').trim(), 240).replace(/\.$/, '')
  return brief ? `"${brief}" (status ${status})` : `status ${status}`
}

export class Connection {
  readonly url: string
  readonly client: ServerClient
  private readonly headers: Headers
  private readonly loadTimeoutSeconds: number

  constructor({ url, headers }: Endpoint, loadTimeoutSeconds: number) {
    this.url = checkedUrl(url)
    this.headers = checkedHeaders({ ...headers, 'content-type': 'application/json' })
    this.loadTimeoutSeconds = loadTimeoutSeconds
    this.client = new ServerClient({
      baseUrl: this.url,
      headers,
      loadTimeoutMs: loadTimeoutSeconds * 1000,
    })
  }

  /** The same server under another path, or with another key. */
  at(url: string, headers: Endpoint['headers'] = Object.fromEntries(this.headers)): Connection {
    return new Connection({ url, headers }, this.loadTimeoutSeconds)
  }

  send(url: string, body?: object, method?: string): Promise<Answer> {
    return this.client.send(url, body, { method, maxBytes: MAX_ANSWER_BYTES })
  }
}
