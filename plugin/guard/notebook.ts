/** A small file for each model of each server, so that a launch need not ask again what the last one learned. */
import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { stateFolder } from '../paths.ts'
import type { Notebook } from '../servers/server.ts'

/** It only saves time, so one that cannot be read or written is no fault. */
function unlessFailed<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

export function notebookFor(baseUrl: string, model: string): Notebook {
  const folder = join(stateFolder(), 'models')
  const file = (): string =>
    join(
      folder,
      `${createHash('sha256').update(`${baseUrl} ${model}`).digest('hex').slice(0, 16)}.json`,
    )
  return {
    read: () => unlessFailed(() => JSON.parse(readFileSync(file(), 'utf8'))),
    write: (note) =>
      unlessFailed(() => {
        mkdirSync(folder, { recursive: true, mode: 0o700 })
        writeFileSync(file(), JSON.stringify(note), { mode: 0o600 })
      }),
  }
}
