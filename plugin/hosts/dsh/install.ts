/** An install of DSH on disk: which one is running, and the one copy of pi-ai's adapter that it will load. */
import { appendFileSync, existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { adapterIn, findPackage, PI_AI, versionOf } from '../../patch/resolve.ts'
import { stateFolder } from '../../paths.ts'

export const DSH = '@deepseek-ai/dsh'

export interface Install {
  /** The real folder of the package @deepseek-ai/dsh. */
  folder: string
  version: string
}

export function installAt(folder: string | undefined): Install | undefined {
  const version = folder && versionOf(folder, DSH)
  return version ? { folder: realpathSync(folder), version } : undefined
}

/** DSH's single executable, from its Python wheel, keeps its packages in a file system of its own. */
export const isExecutable = (): boolean => 'pkg' in process

export function runningInstall(): Install | undefined {
  const script = process.argv[1]
  if (!script || !existsSync(script)) return undefined
  if (!isExecutable()) return installAt(dirname(dirname(realpathSync(script))))
  // Real paths cannot be had there.
  const folder = join(dirname(script), 'node_modules', DSH)
  const version = versionOf(folder, DSH)
  return version ? { folder, version } : undefined
}

/** Goes by way of DSH's own pi-ai plugin, because a profile may hold another pi-ai that DSH never loads. */
export function adapterSeenFrom(folder: string): string | undefined {
  const plugin = findPackage(folder, `${DSH}-llm-pi-ai`)
  const piAi = plugin && findPackage(plugin, PI_AI)
  return piAi && adapterIn(piAi)
}

export const adapterOfInstall = ({ folder }: Install): string | undefined =>
  adapterSeenFrom(findPackage(folder, `${DSH}-base`) ?? folder)

const patchedList = (): string => join(stateFolder(), 'dsh-installs.txt')

/** The folders of the installs that the plugin has patched. DSH 0.2 leaves no trace of where it ran from. */
export const patchedInstalls = (): string[] =>
  existsSync(patchedList()) ? readFileSync(patchedList(), 'utf8').split('\n').filter(Boolean) : []

export function rememberPatched({ folder }: Install): void {
  if (patchedInstalls().includes(folder)) return
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 })
  appendFileSync(patchedList(), `${folder}\n`, { mode: 0o600 })
}
