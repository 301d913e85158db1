/** Patches the adapter that this DSH will load. Synchronous, since the web profile serves requests during `apply`. */
import { fileURLToPath } from 'node:url'
import { printable } from '../../errors.ts'
import { patchAdapter } from '../../patch/apply.ts'
import { readText } from '../../patch/files.ts'
import { findPackage } from '../../patch/resolve.ts'
import { RUNTIME_NAME } from '../../patch/stamp.ts'
import { adapterOfInstall, adapterSeenFrom, DSH, type Install } from './install.ts'

const IN_PROCESS = 'Calls are repaired in process instead.'

export interface Launch {
  /** The plugin context's, which is the profile's folder. */
  baseUrl: string
  install?: Install
  isExecutable?: boolean
}

export interface StartupPatch {
  changed: boolean
  /** For the user. */
  line: string
}

/** An adapter that keeps an earlier patch of ours does the repair itself. */
function whoRepairs(adapter: string | undefined): string {
  try {
    return adapter && readText(adapter).includes(RUNTIME_NAME)
      ? 'The patch that it has stays in use.'
      : IN_PROCESS
  } catch {
    return IN_PROCESS
  }
}

/** DSH 0.1 loads its plugins through links beside the profile. 0.2 makes none, and ignores those that 0.1 left. */
function adapterInUse({ baseUrl, install }: Launch): string | undefined {
  const profile = fileURLToPath(baseUrl)
  const isLinked = !install || findPackage(profile, DSH) === install.folder
  return isLinked ? adapterSeenFrom(profile) : adapterOfInstall(install)
}

function tryPatch(launch: Launch): StartupPatch {
  let adapter: string | undefined
  const skipped = (cause: string): StartupPatch => ({
    changed: false,
    line: `skipped ${adapter ?? 'the patch'}: ${cause.replace(/\.?$/, '.')} ${whoRepairs(adapter)}`,
  })
  if (launch.isExecutable) return skipped('this DSH is a single executable')
  try {
    adapter = adapterInUse(launch)
    if (!adapter) return skipped('found no pi-ai adapter in this DSH')
    const { changed, notes } = patchAdapter(adapter)
    const done = changed ? `patched ${adapter}` : `already patched ${adapter}`
    return { changed, line: [done, notes.join(' ')].filter(Boolean).join('. ') }
  } catch (error) {
    return skipped(String((error as Error).message))
  }
}

/** Never throws. Call it only once the fetch wrapper is in place, since the line relies on that. */
export function patchAtStartup(launch: Launch): StartupPatch {
  const { changed, line } = tryPatch(launch)
  return { changed, line: printable(line) }
}
