/** Follows packages as Node does, to the one copy of pi-ai's adapter that a DSH will load. */
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const DSH = '@deepseek-ai/dsh'
export const PI_AI = '@earendil-works/pi-ai'

/** Newest first: the adapter moved in pi-ai 0.80. */
export const ADAPTER_PATHS = [
  'dist/api/openai-completions.js',
  'dist/providers/openai-completions.js',
]

/** The real folder of a package as seen from `folder`. `require.resolve` cannot do this: pi-ai exports no manifest. */
export function findPackage(folder: string, name: string): string | undefined {
  const candidate = join(folder, 'node_modules', name)
  if (existsSync(join(candidate, 'package.json'))) return realpathSync(candidate)
  return dirname(folder) === folder ? undefined : findPackage(dirname(folder), name)
}

/** The version of the package in `folder`, if that package is `name`. */
export function versionOf(folder: string, name: string): string | undefined {
  try {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
    return manifest.name === name ? String(manifest.version) : undefined
  } catch {
    return undefined
  }
}

/** Goes by way of DSH's own pi-ai plugin, because a profile may hold another pi-ai that DSH never loads. */
export function adapterSeenFrom(folder: string): string | undefined {
  const plugin = findPackage(folder, `${DSH}-llm-pi-ai`)
  const piAi = plugin && findPackage(plugin, PI_AI)
  return piAi
    ? ADAPTER_PATHS.map((path) => join(piAi, path)).find((file) => existsSync(file))
    : undefined
}
