/** Copies this package with its dependencies, so that the install needs neither the clone nor a network. */
import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { GuardError } from '../../plugin/errors.ts'
import { copyTree, removeTree } from './trees.ts'

const STAGING = '.toolcall-guard-staging-'

interface Manifest {
  files: string[]
  dependencies?: Record<string, string>
}

const manifestOf = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** Follows Node's own search, so npm's, pnpm's and npx's layouts all work. */
function locate(name: string, dependent: string): string {
  const found = createRequire(join(dependent, 'package.json'))
    .resolve.paths(`${name}/package.json`)
    ?.map((folder) => join(folder, name))
    .find((folder) => existsSync(join(folder, 'package.json')))
  if (found) return realpathSync(found)
  throw new GuardError(
    `${dependent} lacks its dependency ${name}.`,
    'Run "npm install" there, then run this again.',
  )
}

/** `reachable` maps each name that already resolves from `target` to the folder it was copied from. */
function copyDependencies(source: string, target: string, reachable: Map<string, string>): void {
  const missing = Object.keys(manifestOf(source).dependencies ?? {})
    .map((name) => [name, locate(name, source)] as const)
    .filter(([name, folder]) => reachable.get(name) !== folder)
  for (const [name, folder] of missing) {
    const copy = join(target, 'node_modules', name)
    copyTree(folder, copy)
    copyDependencies(folder, copy, new Map([...reachable, ...missing]))
  }
}

/** Deletes what a killed run left of a copy to `target`. */
export function removeStaging(target: string): void {
  const folder = dirname(target)
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (name.startsWith(STAGING)) removeTree(join(folder, name))
  }
}

/** An older copy at `target` stays in place until the new one is whole. */
export function copyPackage(root: string, target: string): void {
  const source = realpathSync(root)
  if (existsSync(target) && realpathSync(target) === source) return
  removeStaging(target)
  const staging = mkdtempSync(join(dirname(target), STAGING))
  const fresh = join(staging, 'new')
  try {
    for (const name of ['package.json', 'LICENSE', ...manifestOf(source).files]) {
      if (existsSync(join(source, name))) copyTree(join(source, name), join(fresh, name))
    }
    copyDependencies(source, fresh, new Map())
    if (existsSync(target)) renameSync(target, join(staging, 'old'))
    renameSync(fresh, target)
  } finally {
    removeTree(staging)
  }
}

/** Makes `target` lead to the package at `root`. Some drives, and Wine, have no links, and get a copy. */
export function linkPackage(root: string, target: string): void {
  removeTree(target)
  try {
    symlinkSync(root, target, 'junction')
    statSync(join(target, 'package.json'))
  } catch {
    removeTree(target)
    copyPackage(root, target)
  }
}
