/** Adds pi-ai's new releases to the manifest. Known hashes are never rewritten. */
import { writeFileSync } from 'node:fs'
import { compare, satisfies } from 'semver'
import { PI_AI } from '../plugin/patch/resolve.ts'
import { download, npm, type Release } from './download.ts'
import manifest from './manifest.json' with { type: 'json' }

const SUPPORTED = '>=0.74.0'

const known: Release[] = manifest
const published: string[] = JSON.parse(npm(['view', PI_AI, 'versions', '--json']))
const added = download(
  published.filter(
    (version) =>
      satisfies(version, SUPPORTED) && !known.some((release) => release.version === version),
  ),
)
const releases = [...known, ...added].sort((a, b) => compare(a.version, b.version))

writeFileSync(new URL('manifest.json', import.meta.url), `${JSON.stringify(releases, null, 2)}\n`)
console.log(`${releases.length} releases, ${added.length} of them new.`)
