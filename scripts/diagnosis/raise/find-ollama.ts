/** Chooses the Ollama that `raise` acts on when the user names none. */
import { isIPv6 } from 'node:net'
import { GuardError } from '../../../plugin/errors.ts'
import { ollama } from '../../../plugin/servers/ollama.ts'
import { isSameModel } from '../../../plugin/servers/ollama-api.ts'
import { checkedUrl } from '../connection.ts'
import { type Route, rootOf } from '../routes.ts'

/** As Ollama reads it: the usual port holds only when no scheme is given. */
export function urlFromOllamaHost(value = ''): string {
  const text = value.trim().replace(/^["']|["']$/g, '')
  const [, host, port = `:${ollama.usualPort}`, path = ''] =
    /^(\[.*?\]|[^:/]*)(:\d+)?(\/.*)?$/.exec(isIPv6(text) ? `[${text}]` : text) ?? []
  const url =
    text.includes('://') || host === undefined
      ? text
      : `http://${host || '127.0.0.1'}${port}${path}`
  // The address that a server listens on is not one that Windows can connect to.
  return url.replace(/\/\/0\.0\.0\.0\b/, '//127.0.0.1').replace('//[::]', '//[::1]')
}

/** The plugin's messages give the command without a URL, so the host's server for the model comes first. */
export function findOllama(model: string, routes: Route[]): string {
  const serving = routes.filter(
    ({ models, selected, fromProject }) =>
      !fromProject &&
      [selected, ...models.map(({ id }) => id)].some((id) => id && isSameModel(id, model)),
  )
  const servers = new Set(
    serving.map(({ url }) => rootOf(checkedUrl(url)).replace('//localhost', '//127.0.0.1')),
  )
  if (servers.size > 1) {
    throw new GuardError(
      `The hosts use ${model} on several servers: ${[...servers].join(', ')}.`,
      'Choose one with --url.',
    )
  }
  return serving[0]?.url ?? urlFromOllamaHost(process.env.OLLAMA_HOST)
}
