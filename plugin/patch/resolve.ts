/** Follows packages as Node does, and finds the adapter in a copy of pi-ai. */
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'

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

/** The adapter of the pi-ai package in `folder`. */
export const adapterIn = (folder: string): string | undefined =>
  ADAPTER_PATHS.map((path) => join(folder, path)).find((file) => existsSync(file))
