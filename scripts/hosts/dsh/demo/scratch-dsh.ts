/** What it takes to install and run a real DSH in a scratch folder, offline. The demo and the tests share it. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stringify } from 'yaml'

export const DSH_VERSION = '0.1.0-rc.8'
export const PNPM_INSTALL = ['install', '--ignore-scripts', '--no-frozen-lockfile']

/** DSH does not boot on the newest releases that its own ranges allow. */
const CORDIS_VERSIONS = {
  '@deepseek-ai/cordis': '4.0.1',
  '@deepseek-ai/cordis-plugin-group': '1.0.1',
  '@deepseek-ai/cordis-plugin-hmr': '1.0.16',
  '@deepseek-ai/cordis-plugin-include': '1.0.6',
  '@deepseek-ai/cordis-plugin-loader': '1.0.2',
  '@deepseek-ai/cordis-plugin-timer': '1.1.3',
}

/** Prepares `folder` for pnpm with PNPM_INSTALL. */
export function writeDshProject(folder: string, version: string): void {
  mkdirSync(folder, { recursive: true })
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ dependencies: { '@deepseek-ai/dsh': version } }),
  )
  writeFileSync(join(folder, 'pnpm-workspace.yaml'), stringify({ overrides: CORDIS_VERSIONS }))
}

export const dshEntry = (folder: string): string =>
  join(folder, 'node_modules/@deepseek-ai/dsh/lib/bin.js')

export interface DshHomeOptions {
  url: string
  version?: string
  /** The route's one model entry, such as `{ id: 'tiny', contextWindow: 4096 }`. */
  model: { id: string } & Record<string, unknown>
  /** Further entries for cordis.patch.yml. */
  patches?: object[]
}

export function writeDshHome(home: string, options: DshHomeOptions): void {
  const { url, model, version = DSH_VERSION, patches = [] } = options
  const ollama = {
    api: 'openai-completions',
    baseURL: url,
    apiKeyEnv: 'OLLAMA_API_KEY',
    models: [model],
  }
  const settings = {
    'agent-default-model': { provider: 'ollama', model: model.id },
    'llm-pi-ai': { providers: { ollama } },
  }
  const offline = ['llm-deepseek', 'web-search-deepseek'].map((id) => ({ id, disabled: true }))
  mkdirSync(home, { recursive: true })
  const hasSettingsFile = version.startsWith('0.1.')
  if (hasSettingsFile) writeFileSync(join(home, 'settings.yaml'), stringify(settings))
  const entries = hasSettingsFile
    ? []
    : Object.entries(settings).map(([id, config]) => ({ id, config }))
  writeFileSync(join(home, 'cordis.patch.yml'), stringify([...offline, ...entries, ...patches]))
}

export function dshEnvironment(home: string): Record<string, string> {
  return {
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    OLLAMA_API_KEY: 'none',
  }
}
