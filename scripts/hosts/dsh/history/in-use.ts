/** Refuses a write while a running DSH may append to the file. In doubt it refuses. */
import { type BigIntStats, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { describeError, GuardError } from '../../../../plugin/errors.ts'
import type { WriteGuard } from './backup.ts'
import { type DshProcess, listDshProcesses } from './processes.ts'
import { storesOf } from './store.ts'

/** Compares folders and not their names, so that links, mounts and letter case make no difference. */
function isInside(file: string, folder: string): boolean {
  const wanted = statSync(folder, { bigint: true, throwIfNoEntry: false })
  const isWanted = ({ dev, ino }: BigIntStats): boolean => dev === wanted?.dev && ino === wanted.ino
  for (let path = file; path !== dirname(path); path = dirname(path)) {
    if (isWanted(statSync(dirname(path), { bigint: true }))) return true
  }
  return false
}

function usageOf(file: string, { uid, home }: DshProcess): 'uses' | 'may use' | undefined {
  try {
    if (home)
      return storesOf(home).folders.some((folder) => isInside(file, folder)) ? 'uses' : undefined
  } catch {
    // A home that cannot be read is as good as unknown.
  }
  const owner = statSync(file)
  const locksOthersOut = (owner.mode & 0o022) === 0
  return locksOthersOut && uid !== undefined && uid !== 0 && uid !== owner.uid
    ? undefined
    : 'may use'
}

/** Listing can take a second on Windows, so a list serves for as long as it took to get. */
function recent(list: () => DshProcess[]): () => DshProcess[] {
  let processes: DshProcess[] = []
  let expiry = 0
  return () => {
    const start = performance.now()
    if (start < expiry) return processes
    try {
      processes = list()
    } catch (error) {
      throw new GuardError(
        `It is not known whether DSH is running, because listing processes failed: ${describeError(error)}.`,
        'Run the command from a terminal that may list processes.',
      )
    }
    expiry = 2 * performance.now() - start
    return processes
  }
}

export function refuseWhileInUse(list: () => DshProcess[] = listDshProcesses): WriteGuard {
  const running = recent(list)
  return (file) => {
    for (const dsh of running()) {
      const usage = usageOf(file, dsh)
      if (!usage) continue
      const doubt = usage === 'uses' ? '' : ' (this system does not tell which home it uses)'
      throw new GuardError(
        `DSH is running as process ${dsh.pid} and ${usage} this home${doubt}.`,
        'Stop DSH and run the command again.',
      )
    }
  }
}
