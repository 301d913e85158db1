/** Reads OpenCode's config as it would be in the working folder, in OpenCode's order of precedence. */
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { parseJsonc } from '../../../plugin/jsonc.ts'
import { configHome, dataFolder } from '../../../plugin/paths.ts'
import { readText } from '../../shared/config-files.ts'
import { resolveFrom } from '../../shared/locations.ts'
import { merged } from '../../shared/merge.ts'
import { isAtLeast, versionOnPath } from '../../shared/programs.ts'

interface Connection {
  baseURL?: string
  apiKey?: string
  headers?: Record<string, string>
}

/** Where a field has two names, version 1's comes first. */
export interface Model {
  id?: string
  modelID?: string
  name?: string
  limit?: { context?: unknown; output?: unknown }
  headers?: unknown
  provider?: { npm?: string }
  package?: string
}

export interface Provider {
  npm?: string
  package?: string
  api?: string
  options?: Connection
  settings?: Connection
  headers?: Record<string, string>
  models?: Record<string, Model | null>
}

export interface Config {
  model: string | { providerID?: string; model?: string }
  plugin: unknown[]
  plugins: unknown[]
  provider: Record<string, Provider | null>
  providers: Record<string, Provider | null>
  enabled_providers: string[]
  disabled_providers: string[]
}

export interface Layer {
  file: string
  config: Partial<Config>
  ofProject: boolean
}

/** OpenCode fills these in before it parses, so they may stand where a number would. */
export const PLACEHOLDER = /\{(env|file):([^{}\n]+)\}/g

/** Stands in for the file of the config that this variable holds. */
export const INLINE_CONFIG = 'OPENCODE_CONFIG_CONTENT'

export const openCodeFolder = (): string => resolve(configHome(), 'opencode')

export const openCodeDataFolder = (): string => join(dirname(dataFolder()), 'opencode')

export const openCodeVersion = (): string | undefined =>
  versionOnPath('opencode', /^(?:opencode-|@opencode\/cli)/)

export const isVersion2 = (): boolean => isAtLeast(openCodeVersion(), '2.0.0')

const configsIn = (folder: string): string[] =>
  ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name))

export const globalConfigs = (): string[] => [
  join(openCodeFolder(), 'config.json'),
  ...configsIn(openCodeFolder()),
]

export const mainConfigFile = (): string =>
  configsIn(openCodeFolder()).findLast(existsSync) ?? join(openCodeFolder(), 'opencode.json')

/** From the top of the repository down to the working folder. */
function projectFolders(folder = process.cwd()): string[] {
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder
  return [...(isTop ? [] : projectFolders(dirname(folder))), folder]
}

function layerOf(file: string, ofProject: boolean, source = readText(file)): Layer {
  const text = source.replace(PLACEHOLDER, (_, kind, name: string) => {
    const value =
      kind === 'env' ? (process.env[name] ?? '') : readText(resolveFrom(dirname(file), name)).trim()
    return JSON.stringify(value).slice(1, -1)
  })
  return { file, ofProject, config: merged([parseJsonc(text, file)]) }
}

export function configLayers(): Layer[] {
  const { OPENCODE_CONFIG: custom, OPENCODE_CONFIG_DIR: customFolder } = process.env
  const ownFolders = [join(homedir(), '.opencode'), ...(customFolder ? [customFolder] : [])]
  const project = projectFolders()
  const dotFolders = project
    .map((folder) => join(folder, '.opencode'))
    .filter((folder) => folder !== ownFolders[0])
  const own = (file: string): Layer => layerOf(file, false)
  return [
    ...[...globalConfigs(), ...(custom ? [custom] : [])].map(own),
    ...[...project, ...dotFolders].flatMap(configsIn).map((file) => layerOf(file, true)),
    ...ownFolders.flatMap(configsIn).map(own),
    layerOf(INLINE_CONFIG, false, process.env[INLINE_CONFIG] ?? ''),
  ]
}

/** A provider's entry in one file, and its key there. Version 2's form wins. */
export function providerIn(
  { config }: Layer,
  id: string,
): { form: 'provider' | 'providers'; entry: Provider } | undefined {
  const form = config.providers?.[id] ? 'providers' : 'provider'
  const entry = config[form]?.[id]
  return entry ? { form, entry } : undefined
}
