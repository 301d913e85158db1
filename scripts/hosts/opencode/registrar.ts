/** Registers the installed copy in OpenCode, without touching the user's config file. */
import { dirname } from 'node:path'
import { parseJsonc } from '../../../plugin/jsonc.ts'
import { asList, readText } from '../../shared/config-files.ts'
import { namesThisPackage } from '../../shared/locations.ts'
import type { Registrar, Registration } from '../host.ts'
import { inConfig, installedEntry, Loader } from '../loader.ts'
import {
  type Config,
  configLayers,
  globalConfigs,
  isVersion2,
  openCodeFolder,
  PLACEHOLDER,
} from './config.ts'
import { preventStall } from './stall.ts'

const script = (): string => `export { default } from ${installedEntry('opencode.js')}\n`

const loader = new Loader(script, 'plugins', 'plugin')

/** With options, an entry is `[spec, options]` in version 1 and `{package, options}` in version 2. */
function namesPlugin(file: string, config: Partial<Config> | undefined): boolean {
  return [...asList(config?.plugin), ...asList(config?.plugins)]
    .map((entry) => (entry as { package?: unknown } | null)?.package ?? [entry].flat()[0])
    .some((spec) => namesThisPackage(spec, dirname(file)))
}

/** A variable that is set only where OpenCode runs must not stop set-up. */
const readUnfilled = (file: string): Partial<Config> | undefined =>
  parseJsonc(readText(file).replace(PLACEHOLDER, '0'), file) as Partial<Config> | undefined

export function openCodeRegistrations(): Registration[] {
  const layers = configLayers()
  const folders = new Set(layers.map(({ file }) => dirname(file)))
  return [
    ...layers
      .filter(({ file, config }) => namesPlugin(file, config))
      .map(({ file }) => inConfig(file)),
    ...[...folders].flatMap((folder) => loader.registrationsIn(folder)),
  ]
}

export const openCodeRegistrar: Registrar = {
  folders: () => [openCodeFolder()],
  title: () => 'OpenCode',
  has: (folder) => loader.has(folder),
  add(folder, receipt) {
    // Version 2 installs no SDK.
    const findings = isVersion2() ? [] : preventStall(folder, receipt)
    loader.add(folder, receipt)
    return findings
  },
  remove: (folder) => loader.remove(folder),
  registrationsIn: (folder) => [
    ...globalConfigs()
      .filter((file) => namesPlugin(file, readUnfilled(file)))
      .map(inConfig),
    ...loader.registrationsIn(folder),
  ],
}
