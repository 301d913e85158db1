/** OpenCode's routes, from the config forms of both major versions. */
import { join } from 'node:path'
import { LOOPBACK } from '../../../plugin/servers/cloud.ts'
import { positiveInteger } from '../../../plugin/servers/server.ts'
import { asList, readJson } from '../../shared/config-files.ts'
import { merged } from '../../shared/merge.ts'
import type { HostRoute } from '../host.ts'
import { apiPathOf, chatUrlOf, quotedNumbers } from '../route-parts.ts'
import {
  type Config,
  configLayers,
  isVersion2,
  type Layer,
  mainConfigFile,
  openCodeDataFolder,
  type Provider,
  providerIn,
} from './config.ts'

export const COMPATIBLE = '@ai-sdk/openai-compatible'
const CHAT_PACKAGE = /openai-compatible$|\/chat$/

/** Version 2 finds these servers with no config. */
const BUILT_IN_URLS = new Map([
  ['ollama', 'http://127.0.0.1:11434/v1'],
  ['lmstudio', 'http://127.0.0.1:1234/v1'],
  ['vllm', 'http://127.0.0.1:8000/v1'],
])

/** Without a package of their own, these speak as OpenCode's catalog says. */
const CATALOG_PACKAGES = new Map([
  ['openai', '@ai-sdk/openai'],
  ['anthropic', '@ai-sdk/anthropic'],
])

const urlIn = (entry: Provider | undefined): string | undefined =>
  (entry?.settings?.baseURL ?? entry?.options?.baseURL ?? entry?.api)?.toString()

function builtInUrl(id: string): string | undefined {
  const url = BUILT_IN_URLS.get(id)
  return url && isVersion2() ? url : undefined
}

/** Where version 1's "opencode auth login" keeps keys. */
const storedKey = (id: string): unknown =>
  readJson<Record<string, { key?: string }>>(join(openCodeDataFolder(), 'auth.json'))?.[id]?.key

function selectionOf({ model }: Partial<Config>): {
  id?: string | undefined
  key?: string | undefined
} {
  if (typeof model === 'object') return { id: model.providerID, key: model.model }
  // What follows # is a variant.
  const [, id, key] = /^([^/]+)\/([^#]+)/.exec(model ?? '') ?? []
  return { id, key }
}

function unguardedApi(
  id: string,
  entry: Provider,
  url: string,
  file: string,
): HostRoute['unguarded'] {
  const ofProvider = entry.package ?? entry.npm ?? CATALOG_PACKAGES.get(id) ?? COMPATIBLE
  const ofModels = Object.values(entry.models ?? {}).map(
    (model) => model?.package ?? model?.provider?.npm ?? ofProvider,
  )
  const packages = (ofModels.length ? ofModels : [ofProvider]).map(String)
  if (packages.some((name) => CHAT_PACKAGE.test(name))) return undefined
  const setting = entry.settings ? `"package": "aisdk:${COMPATIBLE}"` : `"npm": "${COMPATIBLE}"`
  return {
    api: apiPathOf(packages[0] ?? ''),
    remedy: `Give it ${setting} and "baseURL": "${chatUrlOf(url)}" in ${file}.`,
  }
}

function routeOf(id: string, layers: Layer[], selectedKey: string | undefined): HostRoute[] {
  const entryIn = (layer: Layer): Provider | undefined => providerIn(layer, id)?.entry
  const entry: Provider = merged(layers.map(entryIn))
  const url = urlIn(entry) ?? builtInUrl(id)
  if (url === undefined) return []
  const naming = layers.filter((layer) => urlIn(entryIn(layer)) === url)
  const file = (naming.at(-1) ?? layers.findLast(entryIn))?.file ?? mainConfigFile()
  const connection = { ...entry.options, ...entry.settings }
  const models = Object.entries(entry.models ?? {}).map(([key, model]) => ({
    key,
    id: String(model?.modelID ?? model?.id ?? key),
    window: positiveInteger(model?.limit?.context),
  }))
  const problems = layers.flatMap((layer) =>
    Object.entries(entryIn(layer)?.models ?? {}).flatMap(([key, model]) =>
      quotedNumbers(layer.file, `the limit of ${key}`, model?.limit),
    ),
  )
  return [
    {
      provider: id,
      file,
      url,
      key: connection.apiKey ?? storedKey(id),
      headers: { ...connection.headers, ...entry.headers },
      models: models.map(({ id, window }) => ({ id, window })),
      selected: models.find(({ key }) => key === selectedKey)?.id ?? selectedKey,
      fromProject: naming.every(({ ofProject }) => ofProject) && !LOOPBACK.test(`${url}/`),
      problems,
      unguarded: unguardedApi(id, entry, url, file),
    },
  ]
}

export function openCodeRoutes(): HostRoute[] {
  const layers = configLayers()
  const config = merged<Config>(layers.map((layer) => layer.config))
  const selection = selectionOf(config)
  const ids = Object.keys({ ...config.provider, ...config.providers }).concat(selection.id ?? [])
  const isEnabled = (id: string): boolean =>
    asList(config.enabled_providers ?? [id]).includes(id) &&
    !asList(config.disabled_providers).includes(id)
  return [...new Set(ids)]
    .filter(isEnabled)
    .flatMap((id) => routeOf(id, layers, id === selection.id ? selection.key : undefined))
}
