/** Tells whether and how the plugin is registered in DSH, by any route. Reads only. */
import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { forShell } from '../../../plugin/text.ts'
import { asList, readJson, readYaml } from '../../shared/config-files.ts'
import { installedCopy, namesThisPackage, PACKAGE } from '../../shared/locations.ts'
import type { Registration } from '../host.ts'
import { inConfig } from '../loader.ts'
import { currentDshHome } from './history/store.ts'

export interface ProfileManifest {
  dependencies?: Record<string, string>
  dsh?: { profile?: { bundles?: string[] } }
}

export const profilesFolder = (): string => join(currentDshHome(), 'profiles')

export const patchFileIn = (folder: string): string => join(folder, 'cordis.patch.yml')

/** How a profile's package.json names the installed copy, in pnpm's terms. */
export const linkSpec = (): string => `link:${installedCopy().replaceAll('\\', '/')}`

export const readProfile = (folder: string): ProfileManifest =>
  readJson(join(folder, 'package.json'), { strict: true }) ?? {}

export function dshProfiles(): string[] {
  const names = existsSync(profilesFolder()) ? readdirSync(profilesFolder()) : []
  return names.filter((name) => existsSync(join(profilesFolder(), name, 'package.json')))
}

function insertedBy(folder: string, profile?: string): Registration[] {
  const file = patchFileIn(folder)
  const isInserted = asList<{ insert?: unknown } | null>(readYaml(file))
    .flatMap((patch) => asList<{ id?: unknown; name?: unknown } | null>(patch?.insert))
    .some((entry) => entry?.id === PACKAGE || namesThisPackage(entry?.name, folder))
  return isInserted ? [{ ...inConfig(file), profile }] : []
}

function registeredInProfile(profile: string): Registration[] {
  const folder = join(profilesFolder(), profile)
  const { dependencies, dsh } = readProfile(folder)
  const inserted = insertedBy(folder, profile)
  if (!asList(dsh?.profile?.bundles).includes(PACKAGE)) return inserted
  const bundle: Registration = {
    route: dependencies?.[PACKAGE] === linkSpec() ? 'setup' : 'plugin manager',
    file: join(folder, 'package.json'),
    howToRemove: `run "dsh plugin --profile ${forShell(profile, 'PROFILE')} remove ${PACKAGE}"`,
    profile,
  }
  return [bundle, ...inserted]
}

export function dshRegistrations(profiles: string[] = dshProfiles()): Registration[] {
  return [...insertedBy(currentDshHome()), ...profiles.flatMap(registeredInProfile)]
}
