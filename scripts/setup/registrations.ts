/** Tells whether and how the plugin is registered in each host, by any route. Reads only. */
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import glob from 'fast-glob'
import { currentDshHome } from '../hosts/dsh/history/store.ts'
import { asList, readJson, readText, readYaml } from './config-files.ts'
import { type HostName, openCodeFolder } from './hosts.ts'
import { LOADER_HEADING, linkSpec, PACKAGE, profilesFolder } from './locations.ts'

export interface Registration {
  host: HostName
  /** Made by `toolcall-guard setup`, by `dsh plugin add`, or by an entry or script in the host's config. */
  route: 'setup' | 'dsh plugin' | 'config'
  /** The file that registers it. */
  file: string
  /** The DSH profile. Absent when it holds for every profile. */
  profile?: string
}

export interface ProfileManifest {
  dependencies?: Record<string, string>
  dsh?: { profile?: { bundles?: string[] } }
}

export const readProfile = (folder: string): ProfileManifest =>
  readJson(join(folder, 'package.json'), { strict: true }) ?? {}

/** By name, version, git URL or tarball, or one of its entries. */
const PACKAGE_SPEC =
  /(^|[/\\:])toolcall-guard(@.*|(\.git)?(#.*)?|(-\d[^/\\]*)?\.tgz|\/(dsh|server)?)$/

/** A path may lead into a clone that has any name. */
function namesThisPackage(spec: unknown, base: string): boolean {
  if (typeof spec !== 'string') return false
  if (PACKAGE_SPEC.test(spec)) return true
  try {
    const path = spec.startsWith('file://') ? fileURLToPath(spec) : resolve(base, spec)
    const root = basename(dirname(path)) === 'dist' ? dirname(dirname(path)) : path
    return readJson<{ name?: string }>(join(root, 'package.json'))?.name === PACKAGE
  } catch {
    // Another plugin's bad URL or package.json is no reason to stop.
    return false
  }
}

function insertedBy(folder: string, profile?: string): Registration[] {
  const file = join(folder, 'cordis.patch.yml')
  const inserted = asList<{ insert?: unknown } | null>(readYaml(file))
    .flatMap((patch) => asList<{ id?: unknown; name?: unknown } | null>(patch?.insert))
    .some((entry) => entry?.id === PACKAGE || namesThisPackage(entry?.name, folder))
  return inserted ? [{ host: 'dsh', route: 'config', file, profile }] : []
}

function registeredInProfile(profile: string): Registration[] {
  const folder = join(profilesFolder(), profile)
  const { dependencies, dsh } = readProfile(folder)
  const found = insertedBy(folder, profile)
  if (!asList(dsh?.profile?.bundles).includes(PACKAGE)) return found
  const route = dependencies?.[PACKAGE] === linkSpec() ? 'setup' : 'dsh plugin'
  return [{ host: 'dsh', route, file: join(folder, 'package.json'), profile }, ...found]
}

export function dshProfiles(): string[] {
  const names = existsSync(profilesFolder()) ? readdirSync(profilesFolder()) : []
  return names.filter((name) => existsSync(join(profilesFolder(), name, 'package.json')))
}

export function dshRegistrations(profiles: string[] = dshProfiles()): Registration[] {
  return [...insertedBy(currentDshHome()), ...profiles.flatMap(registeredInProfile)]
}

/** OpenCode fills in {env:NAME} and {file:PATH} before it parses, so they may stand where a number would. */
function pluginsIn(file: string): unknown[] {
  const text = readText(file).replace(/\{(env|file):[^{}\n]+\}/g, '0')
  return asList(readJson<{ plugin?: unknown }>(file, { text })?.plugin)
}

/** Looks at the user's global config, which holds for every project. */
export function openCodeRegistrations(): Registration[] {
  const folder = openCodeFolder()
  const configs = ['config.json', 'opencode.json', 'opencode.jsonc']
    .map((name) => join(folder, name))
    .filter((file) => pluginsIn(file).some((entry) => namesThisPackage([entry].flat()[0], folder)))
  const scripts = glob
    .sync(`{plugin,plugins}/${PACKAGE}.{js,ts}`, { cwd: folder })
    .map((name) => join(folder, name))
  return [...configs, ...scripts].map((file) => ({
    host: 'opencode',
    route: readText(file).startsWith(LOADER_HEADING) ? 'setup' : 'config',
    file,
  }))
}

/** Throws a GuardError that names the line if one of the host's files does not parse. */
export function findRegistrations(host: HostName): Registration[] {
  return host === 'dsh' ? dshRegistrations() : openCodeRegistrations()
}
