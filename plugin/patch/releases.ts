/** What the manifest knows of pi-ai's releases. Every release in it is patched and restored by the tests. */
import { resolve } from 'node:path'
import manifest from '../../pristine/manifest.json' with { type: 'json' }
import { library } from '../libraries.ts'
import { PI_AI, versionOf } from './resolve.ts'
import { sha256 } from './stamp.ts'

/** Absent for a file outside a pi-ai package. */
export const piAiVersionOf = (adapter: string): string | undefined =>
  versionOf(resolve(adapter, '../../..'), PI_AI)

export const isTested = (version: string | undefined): boolean =>
  manifest.some((release) => release.version === version)

export function isPristine(text: string): boolean {
  const hash = sha256(text)
  return manifest.some((release) => release.sha256 === hash)
}

/** What to tell the user about a release that is not in the manifest. */
export function untestedNote(version: string | undefined): string | undefined {
  if (version === undefined || isTested(version)) return undefined
  const { valid, gt, lt } = library('semver')
  const versions = manifest.map((release) => release.version)
  let place = 'not among'
  if (valid(version) && versions.every((tested) => gt(version, tested))) place = 'newer than'
  if (valid(version) && versions.every((tested) => lt(version, tested))) place = 'older than'
  return `pi-ai ${version} is ${place} the tested releases (${versions[0]} to ${versions.at(-1)}), but both anchors match.`
}
