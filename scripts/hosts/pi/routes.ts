/** pi's routes: the providers in models.json. */
import { join } from 'node:path'
import { listed, positiveInteger } from '../../../plugin/servers/server.ts'
import { forShell } from '../../../plugin/text.ts'
import { readJson } from '../../shared/config-files.ts'
import { type Finding, runOwn, skip, warn } from '../../shared/finding.ts'
import { merged } from '../../shared/merge.ts'
import type { HostRoute } from '../host.ts'
import { apiPathOf, chatUrlOf, quotedNumbers } from '../route-parts.ts'
import { modelsFile, piFolder, piSettings } from './settings.ts'

export const CHAT_API = 'openai-completions'

/** A built-in provider with another URL keeps its API. */
const BUILT_IN_APIS = new Map([
  ['openai', 'openai-responses'],
  ['anthropic', 'anthropic-messages'],
])

interface Model {
  id?: unknown
  type?: string
  api?: string
  baseUrl?: string
  contextWindow?: unknown
  maxTokens?: unknown
}

interface Provider {
  api?: string
  baseUrl?: string
  apiKey?: string
  headers?: Record<string, string>
  models?: Model[]
}

export const readProviders = (): Partial<Record<string, Provider>> =>
  merged([readJson<{ providers?: unknown }>(modelsFile())?.providers])

/** $NAME and ${NAME} are variables. $$ and $! stand for the second character. */
const filledIn = (value: unknown): string =>
  String(value).replace(
    /\$(?:([$!])|\{(\w+)\}|(\w+))/g,
    (_, literal, braced, bare) => literal ?? process.env[braced ?? bare] ?? '',
  )

/** Where "/login" keeps keys. */
const storedKey = (provider: string): string | undefined =>
  readJson<Record<string, { key?: string }>>(join(piFolder(), 'auth.json'))?.[provider]?.key

const noKey = (provider: string): Finding =>
  warn(
    'route',
    `The provider ${provider} has no key that is set here, and pi offers no model without one.`,
    `Give it an "apiKey" in ${modelsFile()}; any value will do for a server that takes no key.`,
  )

const keyFromCommand = (provider: string, url: string): Finding =>
  skip(
    'route',
    `The provider ${provider} gets its key from a command, which is not run here, so its server was sent nothing.`,
    `Put the key in the variable API_KEY, then ${runOwn(`doctor --url ${forShell(url, 'URL')} --api-key-env API_KEY`)}`,
  )

function routeOf(
  provider: string,
  entry: Provider,
  url: string,
  api: string,
  models: Model[],
): HostRoute {
  const file = modelsFile()
  const source = storedKey(provider) ?? entry.apiKey ?? ''
  const headers = Object.entries(entry.headers ?? {})
  const isCommand = (value: unknown): boolean => String(value).startsWith('!')
  const runsCommand = [source, ...headers.map(([, value]) => value)].some(isCommand)
  const remedy = `Give it "api": "${CHAT_API}" and "baseUrl": "${chatUrlOf(url)}" in ${file}.`
  return {
    provider,
    file,
    url,
    ...(!runsCommand && {
      key: filledIn(source),
      headers: Object.fromEntries(headers.map(([name, value]) => [name, filledIn(value)])),
    }),
    models: models.map(({ id, contextWindow }) => ({
      id: String(id),
      window: positiveInteger(contextWindow),
    })),
    problems: [
      ...(filledIn(source) ? [] : [noKey(provider)]),
      ...models.flatMap(({ id, contextWindow, maxTokens }) =>
        quotedNumbers(file, `the model ${id}`, { contextWindow, maxTokens }),
      ),
    ],
    obstacle: runsCommand ? keyFromCommand(provider, url) : undefined,
    unguarded: api === CHAT_API ? undefined : { api: apiPathOf(api), remedy },
  }
}

/** A model may have a URL or an API of its own, which makes a further route. */
function routesOf(provider: string, entry: Provider): HostRoute[] {
  const models = listed(entry.models).filter(({ id, type = 'chat' }) => id && type === 'chat')
  const wayOf = ({ baseUrl = entry.baseUrl, api = entry.api }: Model): string =>
    JSON.stringify([baseUrl, api ?? BUILT_IN_APIS.get(provider) ?? CHAT_API])
  return [...new Set((models.length ? models : [{}]).map(wayOf))].flatMap((way) => {
    const [url, api] = JSON.parse(way)
    const own = models.filter((model) => wayOf(model) === way)
    return url ? routeOf(provider, entry, String(url), String(api), own) : []
  })
}

export function piRoutes(): HostRoute[] {
  const { defaultProvider, defaultModel } = piSettings()
  const isSelected = ({ provider, models }: HostRoute): boolean =>
    provider === defaultProvider && (!models.length || models.some(({ id }) => id === defaultModel))
  return Object.entries(readProviders())
    .flatMap(([provider, entry = {}]) => routesOf(provider, entry))
    .map((route) => ({ ...route, selected: isSelected(route) ? defaultModel : undefined }))
}
