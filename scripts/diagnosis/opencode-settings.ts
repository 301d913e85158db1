/** Reads OpenCode's config as it would be in the working folder, in OpenCode's order of precedence. */
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import type { ProviderConfig } from '../../plugin/hosts/opencode/host.ts'
import { isCompatible, urlOf } from '../../plugin/hosts/opencode/providers.ts'
import { dataFolder } from '../../plugin/paths.ts'
import { LOOPBACK } from '../../plugin/servers/cloud.ts'
import { positiveInteger } from '../../plugin/servers/server.ts'
import { asList, readJson, readText } from '../setup/config-files.ts'
import { openCodeFolder } from '../setup/hosts.ts'
import { loaderIn, PACKAGE } from '../setup/locations.ts'
import { bearer } from './connection.ts'
import { merged } from './merge.ts'
import type { Route } from './routes.ts'

type Provider = ProviderConfig & { options?: { apiKey?: string; headers?: Record<string, string> } }

interface OpenCodeConfig {
  model: string
  plugin: unknown[]
  provider: Record<string, Provider | null>
  enabled_providers: string[]
  disabled_providers: string[]
}

interface Layer {
  file: string
  config: Partial<OpenCodeConfig>
  ofProject: boolean
}

export const openCodeConfigFile = (): string =>
  configsIn(openCodeFolder()).findLast(existsSync) ?? join(openCodeFolder(), 'opencode.json')

const configsIn = (folder: string): string[] =>
  ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name))

/** From the top of the repository down to the working folder. */
function projectFolders(folder = process.cwd()): string[] {
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder
  return [...(isTop ? [] : projectFolders(dirname(folder))), folder]
}

function layerOf(file: string, ofProject: boolean, source = readText(file)): Layer {
  const text = source.replace(/\{(env|file):([^{}\n]+)\}/g, (_, kind, name: string) => {
    const path = resolve(dirname(file), name.replace(/^~(?=\/)/, homedir))
    return JSON.stringify(kind === 'env' ? (process.env[name] ?? '') : readText(path).trim()).slice(
      1,
      -1,
    )
  })
  return { file, ofProject, config: merged([readJson(file, { text })]) }
}

function layers(): Layer[] {
  const {
    OPENCODE_CONFIG: custom,
    OPENCODE_CONFIG_DIR: customFolder,
    OPENCODE_CONFIG_CONTENT: inline,
  } = process.env
  const ownFolders = [join(homedir(), '.opencode'), ...(customFolder ? [customFolder] : [])]
  const project = projectFolders()
  const dotFolders = project
    .map((folder) => join(folder, '.opencode'))
    .filter((folder) => folder !== ownFolders[0])
  const own = (file: string): Layer => layerOf(file, false)
  return [
    ...[
      join(openCodeFolder(), 'config.json'),
      ...configsIn(openCodeFolder()),
      ...(custom ? [custom] : []),
    ].map(own),
    ...[...project, ...dotFolders].flatMap(configsIn).map((file) => layerOf(file, true)),
    ...ownFolders.flatMap(configsIn).map(own),
    layerOf('OPENCODE_CONFIG_CONTENT', false, inline ?? ''),
  ]
}

/** Whether any config that holds in this folder, and not only the global one, loads the plugin. */
export function loadsPluginHere(): boolean {
  return layers().some(
    ({ file, config }) =>
      asList(config.plugin).some((entry) => String([entry].flat()[0]).includes(PACKAGE)) ||
      existsSync(loaderIn(dirname(file))),
  )
}

/** Where "opencode auth login" keeps keys. */
const storedKey = (provider: string): unknown =>
  readJson<Record<string, { key?: string }>>(
    join(dirname(dataFolder()), 'opencode', 'auth.json'),
  )?.[provider]?.key

export function openCodeRoutes(): Route[] {
  const found = layers()
  const config = merged<OpenCodeConfig>(found.map((layer) => layer.config))
  const isEnabled = (provider: string): boolean =>
    asList(config.enabled_providers ?? [provider]).includes(provider) &&
    !asList(config.disabled_providers).includes(provider)

  return Object.entries(config.provider ?? {}).flatMap(([provider, entry]): Route[] => {
    const url = urlOf(entry)?.toString()
    if (!entry || url === undefined || !isCompatible(entry) || !isEnabled(provider)) return []
    const naming = found.filter((layer) => urlOf(layer.config.provider?.[provider]) === url)
    const models = Object.entries(entry.models ?? {}).map(([key, model]) => ({
      key,
      id: String(model?.id ?? key),
      window: positiveInteger(model?.limit?.context),
    }))
    const key = String(config.model).startsWith(`${provider}/`)
      ? config.model?.slice(provider.length + 1)
      : undefined
    return [
      {
        host: 'opencode',
        provider,
        file: naming.at(-1)?.file ?? openCodeConfigFile(),
        url,
        headers: {
          ...bearer(entry.options?.apiKey ?? storedKey(provider)),
          ...entry.options?.headers,
        },
        models: models.map(({ id, window }) => ({ id, window })),
        selected: models.find((model) => model.key === key)?.id ?? key,
        fromProject: naming.every(({ ofProject }) => ofProject) && !LOOPBACK.test(`${url}/`),
      },
    ]
  })
}
