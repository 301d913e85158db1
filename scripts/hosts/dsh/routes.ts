/** DSH's routes: the providers of llm-pi-ai, and its own DeepSeek provider where that has another URL. */
import { join } from 'node:path'
import { LOOPBACK } from '../../../plugin/servers/cloud.ts'
import { listed, positiveInteger } from '../../../plugin/servers/server.ts'
import { type Finding, warn } from '../../shared/finding.ts'
import { isAtLeast } from '../../shared/programs.ts'
import type { HostRoute } from '../host.ts'
import { apiPathOf, chatUrlOf, quotedNumbers } from '../route-parts.ts'
import { currentDshHome } from './history/store.ts'
import { patchFileIn } from './registrations.ts'
import {
  credential,
  type Layer,
  launches,
  launchSettingsFile,
  type Provider,
  sectionsOf,
} from './settings.ts'
import { dshVersion } from './version.ts'

export const CHAT_API = 'openai-completions'
export const DEEPSEEK_PROVIDER = 'deepseek-official'

function keyProblem(provider: string, file: string, apiKeyEnv: string | undefined): Finding {
  const cause = apiKeyEnv ? 'names a key in "apiKeyEnv" that is not set here' : 'has no "apiKeyEnv"'
  const naming = apiKeyEnv ? '' : `Add "apiKeyEnv: LOCAL_API_KEY" to it in ${file}. `
  return warn(
    'route',
    `The provider ${provider} ${cause}, and DSH sends nothing without a key.`,
    `${naming}Set that variable in ${join(currentDshHome(), '.env')}; any value will do for a server that takes no key.`,
  )
}

function routeOf(provider: string, entry: Provider, file: string): HostRoute {
  const { apiKeyEnv, defaultContextWindow, headers } = entry
  // Ollama sets the variable itself when it starts DSH.
  const key = file === launchSettingsFile() ? 'ollama' : apiKeyEnv && credential(apiKeyEnv)
  const hasKey = key || Object.keys(headers ?? {}).some((name) => /^authorization$/i.test(name))
  const models = listed(entry.models).filter(({ id }) => id)
  return {
    provider,
    file,
    url: String(entry.baseURL),
    key,
    headers,
    models: models.map(({ id, contextWindow }) => ({
      id: String(id),
      window: positiveInteger(contextWindow ?? defaultContextWindow),
    })),
    problems: [
      ...(hasKey ? [] : [keyProblem(provider, file, apiKeyEnv)]),
      ...quotedNumbers(file, `the provider ${provider}`, { defaultContextWindow }),
      ...models.flatMap(({ id, contextWindow, maxTokens }) =>
        quotedNumbers(file, `the model ${id}`, { contextWindow, maxTokens }),
      ),
    ],
  }
}

function piAiRoutes(layers: Layer[]): HostRoute[] {
  const providers = sectionsOf(layers)['llm-pi-ai']?.providers ?? {}
  return Object.entries(providers).flatMap(([provider, entry]) => {
    if (!entry?.baseURL) return []
    const naming = layers.findLast(({ sections }) => sections['llm-pi-ai']?.providers?.[provider])
    const route = routeOf(provider, entry, naming?.file ?? '')
    if ((entry.api ?? CHAT_API) === CHAT_API) return route
    const remedy = `Give it "api: ${CHAT_API}" and "baseURL: ${chatUrlOf(route.url)}" in ${route.file}.`
    return { ...route, unguarded: { api: apiPathOf(String(entry.api)), remedy } }
  })
}

function deepSeekRoutes(layers: Layer[]): HostRoute[] {
  const entry = sectionsOf(layers)['llm-deepseek']
  const baseURL = entry?.baseURL ?? credential('DEEPSEEK_BASE_URL')
  if (!baseURL || layers.some(({ disabled }) => disabled.includes('llm-deepseek'))) return []
  const naming = layers.findLast(({ sections }) => sections['llm-deepseek'])
  const file = naming?.file ?? patchFileIn(currentDshHome())
  const provider = { apiKeyEnv: 'DEEPSEEK_API_KEY', ...entry, baseURL: String(baseURL) }
  const route = routeOf(DEEPSEEK_PROVIDER, provider, file)
  // The working folder's .env may come from a stranger's repository.
  route.fromProject =
    !entry?.baseURL && !process.env.DEEPSEEK_BASE_URL && !LOOPBACK.test(`${baseURL}/`)
  if (!isAtLeast(dshVersion(), '0.2.0')) return [route]
  const remedy = `In its place, add a provider with "api: ${CHAT_API}" and "baseURL: ${chatUrlOf(route.url)}" to the entry llm-pi-ai in ${file}, and select that.`
  return [{ ...route, unguarded: { api: apiPathOf('messages'), remedy } }]
}

function routesIn(layers: Layer[]): HostRoute[] {
  const { provider, model } = sectionsOf(layers)['agent-default-model'] ?? {}
  return [...piAiRoutes(layers), ...deepSeekRoutes(layers)].map((route) => ({
    ...route,
    selected: route.provider === provider ? model?.toString() : undefined,
  }))
}

/** A route that several profiles share is given once. */
export function dshRoutes(): HostRoute[] {
  const routes = launches().flatMap(routesIn)
  return [...new Map(routes.map((route) => [JSON.stringify(route), route])).values()]
}
