/** Finds the installs of DSH on this machine. It reads files only, and runs no package manager. */
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import {
  adapterOfInstall,
  DSH,
  installAt,
  patchedInstalls,
} from '../../../plugin/hosts/dsh/install.ts'
import { library } from '../../../plugin/libraries.ts'
import { findPackage, versionOf } from '../../../plugin/patch/resolve.ts'

export interface DshInstall {
  /** The real folder of the package @deepseek-ai/dsh, or of the Python package with the single executable. */
  folder: string
  version: string
  /** The pi-ai adapter that it loads. Absent when the install is incomplete, or a single executable. */
  adapter?: string
  /** The single executable has nothing to patch; the plugin repairs its calls in process. */
  isExecutable?: true
}

export interface Machine {
  env: NodeJS.ProcessEnv
  home: string
  cwd: string
  /** The path of the Node binary, which npm's default prefix is derived from. */
  node: string
}

const LARGEST_SHIM = 65_536
const WHEEL = 'deepseek_harness_runtime'

/** Python's 0.2.1rc2 is DSH's 0.2.1-rc.2. */
const PRERELEASE = /(a|b|rc)(\d+)$/
const semverTag = (_match: string, tag: string, number: string): string =>
  `-${{ a: 'alpha', b: 'beta' }[tag] ?? tag}.${number}`

/** The path to DSH in a launcher script for sh or cmd: from the script's own folder, in quotes, or bare. */
const SHIM_TARGET =
  /(?:(?:\$basedir\w*|%~?dp0%?)["'/\\]+|["']|\s(?=\/\S*@deepseek-ai))([^"'\n$%]*@deepseek-ai[/\\]dsh)[/\\]lib[/\\]bin\.js/

/** The package that a `dsh` command starts, by link or by script. */
function folderBehind(command: string): string | undefined {
  if (!existsSync(command)) return undefined
  const file = realpathSync(command)
  const linked = dirname(dirname(file))
  if (versionOf(linked, DSH)) return linked
  const stats = statSync(file)
  if (!stats.isFile() || stats.size > LARGEST_SHIM) return undefined
  const target = SHIM_TARGET.exec(readFileSync(file, 'utf8'))?.[1]
  return target && resolve(dirname(file), target.replaceAll('\\', '/'))
}

/** Folders that hold a node_modules, as a base and a pattern below it. One list serves every system. */
function packageManagerFolders({
  env,
  home,
  node,
}: Machine): [base: string | undefined, pattern: string][] {
  const below = (base: string | undefined, name: string): string | undefined =>
    base && join(base, name)
  const npmPrefixes = [env.npm_config_prefix ?? env.NPM_CONFIG_PREFIX, join(home, '.npm-global')]
  const npmCaches = [
    env.npm_config_cache ?? env.NPM_CONFIG_CACHE,
    join(home, '.npm'),
    below(env.LOCALAPPDATA, 'npm-cache'),
  ]
  const pnpmHomes = [
    env.PNPM_HOME,
    join(env.XDG_DATA_HOME || join(home, '.local/share'), 'pnpm'),
    join(home, 'Library/pnpm'),
    below(env.LOCALAPPDATA, 'pnpm'),
  ]
  const pnpmCaches = [
    join(env.XDG_CACHE_HOME || join(home, '.cache'), 'pnpm'),
    join(home, 'Library/Caches/pnpm'),
    below(env.LOCALAPPDATA, 'pnpm-cache'),
  ]
  const each = (
    bases: (string | undefined)[],
    name: string,
    pattern = '',
  ): [string | undefined, string][] => bases.map((base) => [below(base, name), pattern])
  return [
    ...each([...npmPrefixes, dirname(dirname(node))], 'lib'),
    ...each([...npmPrefixes, dirname(node), below(env.APPDATA, 'npm')], '.'),
    ...each(pnpmHomes, 'global', '{*,*/*}'),
    ...each(npmCaches, '_npx', '*'),
    ...each(pnpmCaches, 'dlx', '*/pkg'),
  ]
}

function expand(base: string | undefined, pattern: string): string[] {
  if (!base || !existsSync(base)) return []
  const options = { cwd: base, absolute: true, onlyDirectories: true, suppressErrors: true }
  const projects = pattern ? library('fast-glob').sync(pattern, options).sort() : [base]
  return projects.map((project) => join(project, 'node_modules', DSH))
}

function describeInstall(candidate: string): DshInstall | undefined {
  const install = installAt(candidate)
  return install && { ...install, adapter: adapterOfInstall(install) }
}

/** The wheel that a `dsh` command from pip belongs to: in an environment, a user's folder or a --target. */
function wheelBehind(command: string): DshInstall | undefined {
  if (!existsSync(command)) return undefined
  const cwd = dirname(dirname(realpathSync(command)))
  const places = '{.,site-packages,Lib/site-packages,lib/python*/*-packages}'
  const options = { cwd, absolute: true, onlyDirectories: true, suppressErrors: true }
  const [record] = library('fast-glob').sync(`${places}/${WHEEL}_bin-*.dist-info`, options)
  const version = record && /_bin-([^-]+)\.dist-info$/.exec(record)?.[1]
  if (!version) return undefined
  const folder = join(dirname(record), WHEEL)
  return { folder, version: version.replace(PRERELEASE, semverTag), isExecutable: true }
}

function installOfCommand(command: string): DshInstall | undefined {
  const folder = folderBehind(command)
  return folder ? describeInstall(folder) : wheelBehind(command)
}

/** Each install once: those on PATH, those that have run, the working folder's, then npm's and pnpm's. */
export function findDshInstalls(dshHome: string, machine: Partial<Machine> = {}): DshInstall[] {
  const {
    env = process.env,
    home = homedir(),
    cwd = process.cwd(),
    node = process.execPath,
  } = machine
  const commands = (env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => ['dsh', 'dsh.cmd', 'dsh.exe'].map((name) => resolve(cwd, folder, name)))
  const candidates = [
    // These two reveal an install made in any other way. DSH 0.1 links itself here at each launch.
    join(dshHome, 'profiles', 'node_modules', DSH),
    ...(unlessUnreadable(patchedInstalls) ?? []),
    findPackage(cwd, DSH),
    ...packageManagerFolders({ env, home, cwd, node }).flatMap(([base, pattern]) =>
      expand(base, pattern),
    ),
  ]
  const installs = [
    ...commands.flatMap((command) => unlessUnreadable(() => installOfCommand(command)) ?? []),
    ...candidates.flatMap((candidate) => (candidate && describeInstall(candidate)) || []),
  ]
  return [...new Map(installs.map((install) => [install.folder, install])).values()]
}

/** Another user's program on PATH must not end the search. */
function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
