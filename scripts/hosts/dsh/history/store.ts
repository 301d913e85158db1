/** Finds where a DSH home keeps its conversations, and the files there. */
import { type Dirent, existsSync, readdirSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute, join, resolve } from 'node:path'
import { GuardError } from '../../../../plugin/errors.ts'
import { library } from '../../../../plugin/libraries.ts'
import { liveAmong } from './formats.ts'

/** A store is laid out as project/conversation/file. */
const STORE_DEPTH = 2

export interface Stores {
  folders: string[]
  /** The patch file that mounts DSH's SQLite back end. */
  sqliteIn: string | undefined
}

interface PatchEntry {
  id?: string
  name?: string
  disabled?: unknown
  config?: { root?: unknown }
  insert?: PatchEntry[]
}

export const sqliteRefusal = (cause: string): GuardError =>
  new GuardError(
    `${cause}, which repair does not support.`,
    "Only DSH's default JSONL files can be repaired.",
  )

/** The home that DSH would use with this environment, before it is resolved against a working folder. */
export function homeNamedBy(env: NodeJS.ProcessEnv, userHome: string): string {
  if (!env.DSH_HOME?.trim()) return join(userHome, '.dsh')
  return env.DSH_HOME.replace(/^~(?=$|[\\/])/, () => userHome)
}

export const currentDshHome = (): string => resolve(homeNamedBy(process.env, homedir()))

function patchFilesOf(home: string): string[] {
  const profiles = join(home, 'profiles')
  const folders = existsSync(profiles)
    ? readdirSync(profiles).map((name) => join(profiles, name))
    : []
  return [home, ...folders]
    .map((folder) => join(folder, 'cordis.patch.yml'))
    .filter((file) => existsSync(file))
}

function persistenceEntries(patchFile: string): PatchEntry[] {
  const text = new TextDecoder().decode(readFileSync(patchFile))
  // Few homes change the back end, and the parser takes longer to load than a small home takes to scan.
  if (!text.includes('session-persistence')) return []
  const { parseDocument } = library('yaml')
  return [parseDocument(text).toJS() as PatchEntry[]]
    .flat()
    .flatMap((entry) => entry?.insert ?? entry)
    .filter(
      (entry) =>
        entry &&
        entry.disabled !== true &&
        `${entry.id} ${entry.name}`.includes('session-persistence'),
    )
}

export function storesOf(home: string): Stores {
  const stores: Stores = { folders: [join(home, 'sessions')], sqliteIn: undefined }
  for (const file of patchFilesOf(home)) {
    for (const { name, config } of persistenceEntries(file)) {
      if (String(name).includes('session-persistence-sqlite')) stores.sqliteIn = file
      const root = String(config?.root)
      const inHome = /^dshHomePath\(['"]([^'"]+)['"]\)$/.exec(root)?.[1]
      if (inHome) stores.folders.push(join(home, inHome))
      else if (isAbsolute(root)) stores.folders.push(root)
    }
  }
  return { ...stores, folders: [...new Set(stores.folders)] }
}

/** The live file of each conversation in a store, a project's folder or a conversation's. */
export function* logsIn(
  folder: string,
  onUnreadable: (folder: string, error: unknown) => void,
  depth: number = STORE_DEPTH,
): Generator<string> {
  let entries: Dirent[] = []
  try {
    entries = readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') onUnreadable(folder, error)
  }
  for (const name of liveAmong(entries.map((entry) => entry.name))) yield join(folder, name)
  for (const entry of entries) {
    if (depth > 0 && entry.isDirectory())
      yield* logsIn(join(folder, entry.name), onUnreadable, depth - 1)
  }
}
