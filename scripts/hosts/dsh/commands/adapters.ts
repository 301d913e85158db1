/** What `patch`, `restore` and `status` share: which adapters they work on, and how a failure is told. */
import { resolve } from 'node:path'
import { describeError, GuardError, printable } from '../../../../plugin/errors.ts'
import { currentDshHome } from '../history/store.ts'
import { findDshInstalls } from '../locate.ts'

export interface AdapterOption {
  adapter?: string
}

export interface Target {
  file: string
  /** Absent for a file given with --adapter. */
  dshVersion?: string
}

export const NO_INSTALL = 'Found no install of DSH with a pi-ai adapter.'
export const NAME_ADAPTER =
  'Put "dsh" on PATH or run it once, or name pi-ai\'s openai-completions.js with --adapter.'

export function chooseTargets({ adapter }: AdapterOption): Target[] {
  if (adapter !== undefined) return [{ file: resolve(adapter) }]
  const found = findDshInstalls(currentDshHome()).flatMap(({ adapter: file, version }) =>
    file ? { file, dshVersion: version } : [],
  )
  return [...new Map(found.map((target) => [target.file, target])).values()]
}

/** One install's failure sets the exit code, and does not keep the others from being done. */
export function forEachTarget(targets: Target[], act: (target: Target) => void): void {
  for (const target of targets) {
    try {
      act(target)
    } catch (error) {
      const lines =
        error instanceof GuardError ? [error.message, error.remedy] : [describeError(error)]
      console.error([`toolcall-guard: ${target.file}`, ...lines].map(printable).join('\n  '))
      process.exitCode = 1
    }
  }
}
