/** Where pi keeps its settings. */
import { homedir } from 'node:os'
import { join } from 'node:path'
import { readJson } from '../../shared/config-files.ts'
import { resolveFrom } from '../../shared/locations.ts'
import { merged } from '../../shared/merge.ts'

export interface Settings {
  defaultProvider: string
  defaultModel: string
  sessionDir: string
  packages: unknown[]
  extensions: unknown[]
}

export const piFolder = (): string =>
  resolveFrom(process.cwd(), process.env.PI_CODING_AGENT_DIR || join(homedir(), '.pi', 'agent'))

/** The user's folder, then the project's, which wins. */
export const settingsFolders = (): string[] => [piFolder(), join(process.cwd(), '.pi')]

export const settingsFileIn = (folder: string): string => join(folder, 'settings.json')

export const settingsIn = (folder: string): Partial<Settings> =>
  merged([readJson(settingsFileIn(folder))])

export const piSettings = (): Partial<Settings> => merged(settingsFolders().map(settingsIn))

export const modelsFile = (): string => join(piFolder(), 'models.json')
