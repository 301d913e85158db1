/** Reads DSH's settings: sections by an entry's ID, from its patch files and, before 0.1.7, settings.yaml. */
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { asList, readText, readYaml } from '../../shared/config-files.ts'
import { merged } from '../../shared/merge.ts'
import { currentDshHome } from './history/store.ts'
import { dshProfiles, patchFileIn, profilesFolder } from './registrations.ts'
import { hasDroppedSettingsFile } from './version.ts'

export interface Model {
  id?: unknown
  contextWindow?: unknown
  maxTokens?: unknown
}

export interface Provider {
  api?: string
  baseURL?: string
  apiKeyEnv?: string
  headers?: Record<string, string>
  defaultContextWindow?: unknown
  models?: Model[]
}

export interface Sections {
  'agent-default-model': { provider?: string; model?: string }
  'llm-pi-ai': { providers?: Record<string, Provider | null> }
  'llm-deepseek': Provider
}

export interface Layer {
  file: string
  sections: Partial<Sections>
  disabled: string[]
}

export interface PatchEntry {
  id?: string
  config?: unknown
  disabled?: unknown
}

export const settingsFile = (): string => join(currentDshHome(), 'settings.yaml')

/** "ollama launch dsh" has DSH read this in place of settings.yaml. */
export const launchSettingsFile = (): string =>
  join(homedir(), '.ollama', 'launch', 'dsh', 'settings.yaml')

export const isPatchFile = (file: string): boolean => file.endsWith('.patch.yml')

export const patchEntriesIn = (file: string): (PatchEntry | null)[] => asList(readYaml(file))

export function layerOf(file: string): Layer {
  if (!isPatchFile(file)) return { file, sections: merged([readYaml(file)]), disabled: [] }
  const entries = patchEntriesIn(file).flatMap((entry) => entry ?? [])
  const configs = entries.filter(({ config }) => config).map(({ id, config }) => [id, config])
  const disabled = entries.filter((entry) => entry.disabled === true).map(({ id }) => String(id))
  return { file, sections: Object.fromEntries(configs), disabled }
}

/** The layers of each way to start DSH, later ones winning: one for each profile, and Ollama's. */
export function launches(): Layer[][] {
  const home = layerOf(patchFileIn(currentDshHome()))
  const settings = layerOf(settingsFile())
  const profiles = dshProfiles().map((name) => [layerOf(patchFileIn(join(profilesFolder(), name)))])
  const own = (profiles.length ? profiles : [[]]).map((profile) => [...profile, home, settings])
  const isLaunched = existsSync(launchSettingsFile()) && !hasDroppedSettingsFile()
  return isLaunched ? [...own, [home, layerOf(launchSettingsFile())]] : own
}

/** A patch replaces a section whole, and a settings file changes single fields. */
export function sectionsOf(layers: Layer[]): Partial<Sections> {
  let result: Partial<Sections> = {}
  for (const { file, sections } of layers)
    result = isPatchFile(file) ? { ...result, ...sections } : merged([result, sections])
  return result
}

/** A key or variable, looked for in DSH's order. Before 0.1.5 the stored keys had no "refs". */
export function credential(name: string): unknown {
  const inDotEnv = (folder: string): unknown =>
    merged<NodeJS.Dict<string>>([parseEnv(readText(join(folder, '.env')))])[name]
  const stored = (): unknown => {
    const file = readYaml(join(currentDshHome(), '.credentials.yaml')) as { refs?: unknown } | null
    return merged<NodeJS.Dict<string>>([file?.refs ?? file])[name]
  }
  return process.env[name] || stored() || inDotEnv(process.cwd()) || inDotEnv(currentDshHome())
}
