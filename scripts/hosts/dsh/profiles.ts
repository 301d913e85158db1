/**
 * Registers the installed copy in a DSH profile just as `dsh plugin add link:...` would, but without pnpm.
 * Sharing that form means a later `dsh plugin add` replaces it; a second entry with one ID would stop DSH.
 */

import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { GuardError } from '../../../plugin/errors.ts'
import { removeLeftovers } from '../../../plugin/files/atomic.ts'
import { asList } from '../../shared/config-files.ts'
import { linkPackage, removeStaging } from '../../shared/copy.ts'
import { removeFromJson, setInJson } from '../../shared/edit/json.ts'
import { installedCopy, PACKAGE } from '../../shared/locations.ts'
import { type Receipt, replaceFile } from '../../shared/receipt.ts'
import { removeTree } from '../../shared/trees.ts'
import { dshProfiles, linkSpec, patchFileIn, profilesFolder, readProfile } from './registrations.ts'
import { dshVersion } from './version.ts'

/** The profiles that DSH makes on first use, and the bundles that it gives them. */
const BUILT_IN = new Map([
  ['web', ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app']],
  ['headless', ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-headless']],
])
const WORKSPACE = 'packages:\n  - .\n\nnodeLinker: hoisted\nautoInstallPeers: false\n'
const BUNDLES = ['dsh', 'profile', 'bundles']
const DEPENDENCY = ['dependencies', PACKAGE]

export const DEFAULT_PROFILES: string[] = [...BUILT_IN.keys()]

const linkIn = (folder: string): string => join(folder, 'node_modules', PACKAGE)
const manifestIn = (folder: string): string => join(folder, 'package.json')

export function profileFolder(profile: string): string {
  const known = new Set([...DEFAULT_PROFILES, ...dshProfiles()])
  if (known.has(profile)) return join(profilesFolder(), profile)
  throw new GuardError(
    `DSH has no profile "${profile}" in ${profilesFolder()}.`,
    `Choose from: ${[...known].join(', ')}.`,
  )
}

/** Once a package.json exists DSH adds none of the other files, so they are all written here and stay with it. */
function createProfile(folder: string, receipt: Receipt): void {
  const name = basename(folder)
  // 0.1.5 fills this in only for stock bundles. Left to reload live, a headless run would watch its files.
  const needsReload = dshVersion()?.startsWith('0.1.5')
  const patchReload = needsReload ? (name === 'web' ? 'live' : 'startup') : undefined
  const dsh = { profile: { bundles: BUILT_IN.get(name), patchReload } }
  const manifest = { name: `dsh-profile-${name}`, private: true, dependencies: {}, dsh }
  receipt.createFile(patchFileIn(folder), '[]\n', manifestIn(folder))
  receipt.createFile(join(folder, 'pnpm-workspace.yaml'), WORKSPACE, manifestIn(folder))
  receipt.createFile(manifestIn(folder), `${JSON.stringify(manifest, null, 2)}\n`)
}

function withoutPlugin(text: string, bundleIndex: number): string {
  return removeFromJson(removeFromJson(text, [...BUNDLES, bundleIndex]), DEPENDENCY)
}

export function registerInProfile(folder: string, receipt: Receipt): void {
  const file = manifestIn(folder)
  if (!existsSync(file)) createProfile(folder, receipt)
  const bundles = readProfile(folder).dsh?.profile?.bundles
  if (!Array.isArray(bundles)) {
    throw new GuardError(
      `${file} has no list at dsh.profile.bundles.`,
      'Correct or delete the file and run this again.',
    )
  }
  const before = readFileSync(file, 'utf8')
  const isNew = !bundles.includes(PACKAGE)
  const index = isNew ? bundles.length : bundles.indexOf(PACKAGE)
  const after = setInJson(setInJson(before, DEPENDENCY, linkSpec()), [...BUNDLES, index], PACKAGE)
  if (isNew) receipt.keepLayout(file, before, withoutPlugin(after, index))
  // The link comes first and goes last: DSH does not start with a bundle that it cannot find.
  receipt.createFolder(join(folder, 'node_modules'))
  linkPackage(installedCopy(), linkIn(folder))
  replaceFile(file, after)
}

export const isLinked = (folder: string): boolean =>
  readProfile(folder).dependencies?.[PACKAGE] === linkSpec()

/** Also clears the link of a set-up that was killed before it named the plugin. */
export function removeFromProfile(folder: string): void {
  const { dependencies, dsh } = readProfile(folder)
  const file = manifestIn(folder)
  if (isLinked(folder)) {
    const index = asList(dsh?.profile?.bundles).indexOf(PACKAGE)
    replaceFile(file, withoutPlugin(readFileSync(file, 'utf8'), index))
  } else if (dependencies?.[PACKAGE]) return
  removeLeftovers(file)
  removeStaging(linkIn(folder))
  removeTree(linkIn(folder))
}
