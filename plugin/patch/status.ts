/** Reports on one adapter and changes nothing. */
import { realpathSync } from 'node:fs'
import { describeError } from '../errors.ts'
import { isWritable, readText } from './files.ts'
import { type Inspection, inspect } from './inspect.ts'
import { isTested, piAiVersionOf } from './releases.ts'

export interface AdapterStatus {
  /** The adapter's real path. */
  file: string
  state: Inspection['state']
  piAiVersion: string | null
  /** Whether that release is in the manifest. */
  tested: boolean
  writable: boolean
  /** Cause and remedy, when the adapter cannot be patched as it is. */
  problem: string | null
}

/** Throws a GuardError if the file cannot be read. */
export function adapterStatus(path: string): AdapterStatus {
  const text = readText(path)
  const file = realpathSync(path)
  const found = inspect(file, text)
  const version = piAiVersionOf(file)
  return {
    file,
    state: found.state,
    piAiVersion: version ?? null,
    tested: isTested(version),
    writable: isWritable(file),
    problem: 'problem' in found ? describeError(found.problem) : null,
  }
}
