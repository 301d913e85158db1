/** Registers the installed copy in pi, without touching its settings. */
import { asList } from '../../shared/config-files.ts'
import { namesThisPackage, resolveFrom } from '../../shared/locations.ts'
import type { Registrar, Registration } from '../host.ts'
import { inConfig, installedEntry, Loader } from '../loader.ts'
import { piFolder, settingsFileIn, settingsIn } from './settings.ts'

/** pi does not start if an extension fails to load, as one whose copy was deleted would. */
const script = (): string => `export default (pi) =>
  import(${installedEntry('pi.js')}).then(
    (entry) => entry.default(pi),
    () => console.error('toolcall-guard: the installed copy does not load, so nothing is guarded. Run its set-up script again.'),
  )
`

const loader = new Loader(script, 'extensions')

/** pi stores a folder by its path from the settings file, but removes it by one from the working folder. */
function installedBy(source: string, folder: string): Registration {
  const spec = source.startsWith('.') ? resolveFrom(folder, source) : source
  const isPlain = /^[\w.:/@#+-]+$/.test(spec)
  return {
    route: 'plugin manager',
    file: settingsFileIn(folder),
    howToRemove: isPlain
      ? `run "pi remove ${spec}${folder === piFolder() ? '' : ' --local'}"`
      : `take it out of "packages" in ${settingsFileIn(folder)}`,
  }
}

export function piRegistrationsIn(folder: string): Registration[] {
  const { packages, extensions } = settingsIn(folder)
  const isOurs = (spec: unknown): spec is string => namesThisPackage(spec, folder)
  const sources = asList<{ source?: unknown } | null>(packages).map(
    (entry) => entry?.source ?? entry,
  )
  return [
    ...sources.filter(isOurs).map((source) => installedBy(source, folder)),
    ...(asList(extensions).some(isOurs) ? [inConfig(settingsFileIn(folder))] : []),
    ...loader.registrationsIn(folder),
  ]
}

export const piRegistrar: Registrar = {
  folders: () => [piFolder()],
  title: () => 'pi',
  has: (folder) => loader.has(folder),
  add(folder, receipt) {
    loader.add(folder, receipt)
    return []
  },
  remove: (folder) => loader.remove(folder),
  registrationsIn: piRegistrationsIn,
}
