/**
 * Registers the installed copy in a DSH profile just as `dsh plugin add link:...` would, but without pnpm.
 * Sharing that form means a later `dsh plugin add` replaces it; a second entry with one ID would stop DSH.
 */
import { existsSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { writeFileSync } from 'atomically'
import { stringify } from 'yaml'
import { GuardError } from '../../plugin/errors.ts'
import { installedCopy, linkSpec, PACKAGE, profilesFolder } from './locations.ts'
import type { Receipt } from './receipt.ts'
import { dshProfiles, type ProfileManifest, readProfile } from './registrations.ts'
import { removeTree } from './trees.ts'

/** The profiles that DSH makes on first use, and the bundles it gives them. */
const BUILT_IN = new Map([
  ['web', ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-web-app']],
  ['headless', ['@deepseek-ai/dsh-base', '@deepseek-ai/dsh-headless']],
])

export const DEFAULT_PROFILES: string[] = [...BUILT_IN.keys()]

const serialise = (manifest: object): string => `${JSON.stringify(manifest, null, 2)}\n`
const linkIn = (folder: string): string => join(folder, 'node_modules', PACKAGE)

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
  const profile = basename(folder)
  const dsh = { profile: { bundles: BUILT_IN.get(profile) } }
  const workspace = { packages: ['.'], nodeLinker: 'hoisted', autoInstallPeers: false }
  const manifest = join(folder, 'package.json')
  receipt.createFile(join(folder, 'cordis.patch.yml'), '[]\n', manifest)
  receipt.createFile(join(folder, 'pnpm-workspace.yaml'), stringify(workspace), manifest)
  receipt.createFile(
    manifest,
    serialise({ name: `dsh-profile-${profile}`, private: true, dependencies: {}, dsh }),
  )
}

function writeProfile(folder: string, manifest: ProfileManifest, spec: string | undefined): void {
  const bundles = new Set(manifest.dsh?.profile?.bundles)
  if (spec) bundles.add(PACKAGE)
  else bundles.delete(PACKAGE)
  const dependencies = { ...manifest.dependencies, [PACKAGE]: spec }
  const dsh = { ...manifest.dsh, profile: { ...manifest.dsh?.profile, bundles: [...bundles] } }
  writeFileSync(join(folder, 'package.json'), serialise({ ...manifest, dependencies, dsh }))
}

export function registerInProfile(folder: string, receipt: Receipt): void {
  const file = join(folder, 'package.json')
  if (!existsSync(file)) createProfile(folder, receipt)
  const manifest = readProfile(folder)
  if (!Array.isArray(manifest.dsh?.profile?.bundles)) {
    throw new GuardError(
      `${file} has no list at dsh.profile.bundles.`,
      'Correct or delete the file and run this again.',
    )
  }
  // The link comes first and goes last: DSH does not start with a bundle that it cannot find.
  receipt.createFolder(join(folder, 'node_modules'))
  removeTree(linkIn(folder))
  symlinkSync(installedCopy(), linkIn(folder), 'junction')
  writeProfile(folder, manifest, linkSpec())
}

export const isLinked = (folder: string): boolean =>
  readProfile(folder).dependencies?.[PACKAGE] === linkSpec()

export function removeFromProfile(folder: string): void {
  writeProfile(folder, readProfile(folder), undefined)
  removeTree(linkIn(folder))
}
