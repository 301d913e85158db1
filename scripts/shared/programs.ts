/** Finds a program, and its version. */
import { execSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { library } from '../../plugin/libraries.ts'
import { parseObject } from '../../plugin/protocol/json.ts'
import { readText } from './config-files.ts'

const VERSION_TIMEOUT_MS = 30_000

export function findOnPath(command: string): string | undefined {
  const found = library('which').sync(command, { nothrow: true })
  return found ? resolve(found) : undefined
}

export const allOnPath = (command: string): string[] =>
  (library('which').sync(command, { nothrow: true, all: true }) ?? []).map((file) => resolve(file))

function versionInManifest(program: string, packageName: RegExp): string | undefined {
  const file = realpathSync(program)
  return ['../..', '../../..']
    .map((up) => readText(join(file, up, 'package.json')))
    .map((text) => parseObject<{ name: string; version: string }>(text))
    .find((manifest) => packageName.test(String(manifest?.name)))?.version
}

/** Through a shell, since on Windows the command may be a batch file, and away from the working folder. */
function versionTold(command: string, env: NodeJS.ProcessEnv): string | undefined {
  try {
    const output = execSync(`${command} --version`, {
      cwd: homedir(),
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: VERSION_TIMEOUT_MS,
    })
    return /\d+\.\d+\.\d+\S*/.exec(output.toString())?.[0]
  } catch {
    return undefined
  }
}

const versions = new Map<string, string | undefined>()

/** The version of a command on PATH. It is run only if it is not a file of the npm package that `packageName` matches. */
export function versionOnPath(command: string, packageName: RegExp, env = {}): string | undefined {
  const program = findOnPath(command)
  if (!program) return undefined
  if (!versions.has(program))
    versions.set(program, versionInManifest(program, packageName) ?? versionTold(command, env))
  return versions.get(program)
}

/** A release candidate counts as its release. An unknown version is not at least anything. */
export function isAtLeast(version: string | undefined, least: string): boolean {
  const release = version?.split('-')[0]
  return release !== undefined && release.localeCompare(least, 'en', { numeric: true }) >= 0
}
