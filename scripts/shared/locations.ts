/** Where set-up puts the package, and how a host's settings may name it. */
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { dataFolder } from '../../plugin/paths.ts'
import { readJson } from './config-files.ts'

export const PACKAGE = 'toolcall-guard'

export const installedCopy = (): string => resolve(dataFolder(), 'package')

/** Resolves a path from a host's settings, which may start with `~`. */
export const resolveFrom = (base: string, path: string): string =>
  resolve(base, path.replace(/^~(?=$|[\\/])/, homedir))

/** By name, version, git URL or tarball, or one of its entries. */
const PACKAGE_SPEC =
  /(^|[/\\:])toolcall-guard((\.git)?([@#].*)?|(-\d[^/\\]*)?\.tgz|\/|(?<=^toolcall-guard)\/\w+)$/

/** A path may lead into a clone that has any name. */
export function namesThisPackage(spec: unknown, base: string): boolean {
  if (typeof spec !== 'string') return false
  if (PACKAGE_SPEC.test(spec)) return true
  try {
    const path = spec.startsWith('file://') ? fileURLToPath(spec) : resolveFrom(base, spec)
    const root = basename(dirname(path)) === 'dist' ? dirname(dirname(path)) : path
    return readJson<{ name?: string }>(join(root, 'package.json'))?.name === PACKAGE
  } catch {
    // Another plugin's bad URL or package.json is no reason to stop.
    return false
  }
}
