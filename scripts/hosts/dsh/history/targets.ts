/** Turns the command's PATH arguments into conversation files. */
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describeError, GuardError } from '../../../../plugin/errors.ts'
import type { Outcome } from './conversation.ts'
import { versionOf } from './formats.ts'
import { logsIn, sqliteRefusal, storesOf } from './store.ts'

const SQLITE_MAGIC = 'SQLite format 3\0'

export interface Targets {
  files: string[]
  unreadable: Outcome[]
}

function isSqlite(file: string): boolean {
  const start = Buffer.alloc(SQLITE_MAGIC.length)
  const descriptor = openSync(file, 'r')
  try {
    readSync(descriptor, start)
  } finally {
    closeSync(descriptor)
  }
  return start.toString() === SQLITE_MAGIC
}

const isHome = (folder: string): boolean =>
  ['sessions', 'profiles', 'cordis.patch.yml'].some((name) => existsSync(join(folder, name)))

function* filesAt(path: string, skip: (path: string, error: unknown) => void): Generator<string> {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats)
    throw new GuardError(
      'It does not exist.',
      'Name a DSH home, or a folder or conversation file in one.',
    )
  if (stats.isFile() && isSqlite(path)) throw sqliteRefusal('It is a SQLite database')
  if (!stats.isDirectory()) {
    if (/\.jsonl(\.zstd)?$/.test(path) || versionOf(path) !== undefined) return yield path
    throw new GuardError(
      'It is not a DSH conversation file.',
      'Name a file such as session.v4.jsonl.zstd, or its folder.',
    )
  }
  if (!isHome(path)) return yield* logsIn(path, skip)
  const { folders, sqliteIn } = storesOf(path)
  if (sqliteIn) skip(sqliteIn, sqliteRefusal("It selects DSH's SQLite back end"))
  for (const folder of folders) yield* logsIn(folder, skip)
}

export function findTargets(paths: string[]): Targets {
  const files = new Set<string>()
  const unreadable: Outcome[] = []
  const skip = (file: string, error: unknown): void => {
    unreadable.push({ file, status: 'unreadable', reason: describeError(error) })
  }
  for (const path of paths.map((path) => resolve(path))) {
    try {
      for (const file of filesAt(path, skip)) files.add(file)
    } catch (error) {
      skip(path, error)
    }
  }
  return { files: [...files], unreadable }
}
