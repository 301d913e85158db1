/** Fetches pi-ai's adapters from npm, on demand, into the ignored folder pristine/files. */
import { execFileSync } from 'node:child_process'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../plugin/package.ts'
import { ADAPTER_PATHS, PI_AI } from '../plugin/patch/resolve.ts'
import { sha256 } from '../plugin/patch/stamp.ts'

export interface Release {
  version: string
  /** The adapter's path inside the package. */
  path: string
  sha256: string
}

const FILES = join(packageRoot, 'pristine', 'files')
const fileOf = (version: string): string => join(FILES, `${version}.js`)

/** Runs in `cwd`, and through a shell on Windows, where npm is a batch file. */
export function npm(args: string[], cwd = packageRoot): string {
  return execFileSync('npm', args, {
    cwd,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    shell: process.platform === 'win32',
  })
}

/** Downloads the releases, with npm checking each tarball's integrity, and keeps their adapters. */
export function download(versions: string[]): Release[] {
  if (versions.length === 0) return []
  mkdirSync(FILES, { recursive: true })
  const cwd = mkdtempSync(join(FILES, 'download-'))
  try {
    const specs = versions.map((version) => `${PI_AI}@${version}`)
    const tarballs: { version: string; filename: string; files: { path: string }[] }[] =
      Object.values(JSON.parse(npm(['pack', '--json', '--ignore-scripts', ...specs], cwd)))
    return tarballs.map(({ version, filename, files }) => {
      const path = ADAPTER_PATHS.find((known) => files.some((file) => file.path === known))
      if (!path) throw new Error(`pi-ai ${version} has none of ${ADAPTER_PATHS.join(', ')}.`)
      const bytes = execFileSync('tar', ['-xzOf', filename, `package/${path}`], { cwd })
      writeFileSync(join(cwd, 'adapter'), bytes)
      renameSync(join(cwd, 'adapter'), fileOf(version))
      return { version, path, sha256: sha256(bytes) }
    })
  } finally {
    rmSync(cwd, { recursive: true })
  }
}

/** The text of each release's adapter, checked against the manifest. */
export function pristineAdapters(releases: Release[]): string[] {
  const isIntact = (release: Release): boolean =>
    existsSync(fileOf(release.version)) &&
    sha256(readFileSync(fileOf(release.version))) === release.sha256
  download(releases.filter((release) => !isIntact(release)).map(({ version }) => version))
  return releases.map((release) => {
    if (!isIntact(release))
      throw new Error(`The adapter of pi-ai ${release.version} does not match the manifest.`)
    return readFileSync(fileOf(release.version), 'utf8')
  })
}
