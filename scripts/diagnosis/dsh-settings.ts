/** Reads DSH's routes: those in its patch files, with settings.yaml on top. */
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import { GuardError } from '../../plugin/errors.ts'
import type { ProviderEntry } from '../../plugin/hosts/dsh/context.ts'
import { listed, positiveInteger } from '../../plugin/servers/server.ts'
import { asList, readText, readYaml } from '../setup/config-files.ts'
import { dshHome } from '../setup/hosts.ts'
import { profilesFolder } from '../setup/locations.ts'
import { dshProfiles } from '../setup/registrations.ts'
import { bearer } from './connection.ts'
import { merged } from './merge.ts'
import type { Route } from './routes.ts'

interface Provider extends ProviderEntry {
  api?: string
  apiKeyEnv?: string
  headers?: Record<string, string>
}

interface DshSettings {
  'agent-default-model': { provider?: string; model?: string } | null
  'llm-pi-ai': { providers?: Record<string, Provider | null> } | null
}

export const dshSettingsFile = (): string => join(dshHome(), 'settings.yaml')

function layers(): { file: string; settings: Partial<DshSettings> }[] {
  const folders = [...dshProfiles().map((profile) => join(profilesFolder(), profile)), dshHome()]
  const patches = folders.map((folder) => {
    const file = join(folder, 'cordis.patch.yml')
    const entries = listed(asList<{ id?: string; config?: unknown }>(readYaml(file)))
    return { file, settings: Object.fromEntries(entries.map(({ id, config }) => [id, config])) }
  })
  return [...patches, { file: dshSettingsFile(), settings: merged([readYaml(dshSettingsFile())]) }]
}

/** In DSH's order. */
function credential(name: string): unknown {
  const inDotEnv = (folder: string): unknown =>
    merged<NodeJS.Dict<string>>([parseEnv(readText(join(folder, '.env')))])[name]
  return (
    process.env[name] ||
    merged<NodeJS.Dict<string>>([readYaml(join(dshHome(), '.credentials.yaml'))])[name] ||
    inDotEnv(process.cwd()) ||
    inDotEnv(dshHome())
  )
}

function keyProblem(provider: string, file: string, apiKeyEnv: string | undefined): GuardError {
  const cause = apiKeyEnv ? 'names a key in "apiKeyEnv" that is not set here' : 'has no "apiKeyEnv"'
  const naming = apiKeyEnv ? '' : `Add "apiKeyEnv: LOCAL_API_KEY" to it in ${file}. `
  return new GuardError(
    `The provider ${provider} ${cause}, and DSH sends nothing without a key.`,
    `${naming}Set that variable in ${join(dshHome(), '.env')}; any value will do for a server that takes no key.`,
  )
}

export function dshRoutes(): Route[] {
  const found = layers()
  const settings = merged<DshSettings>(found.map((layer) => layer.settings))
  const selection = settings['agent-default-model']
  return Object.entries(settings['llm-pi-ai']?.providers ?? {}).flatMap(
    ([provider, entry]): Route[] => {
      if (!entry?.baseURL || (entry.api ?? 'openai-completions') !== 'openai-completions') return []
      const { baseURL, apiKeyEnv, defaultContextWindow } = entry
      const file =
        found.findLast((layer) => layer.settings['llm-pi-ai']?.providers?.[provider])?.file ?? ''
      const key = bearer(apiKeyEnv && credential(apiKeyEnv))
      const headers = { ...key, ...entry.headers }
      const hasKey = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization')
      const models = listed(entry.models).map(({ id, contextWindow }) => ({
        id: String(id),
        window: positiveInteger(contextWindow ?? defaultContextWindow),
      }))
      const selected = selection?.provider === provider ? selection.model?.toString() : undefined
      const problem = hasKey ? undefined : keyProblem(provider, file, apiKeyEnv)
      return [
        { host: 'dsh', provider, file, url: String(baseURL), headers, models, selected, problem },
      ]
    },
  )
}
