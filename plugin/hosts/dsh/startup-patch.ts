/** Patches the adapter that this DSH will load. Synchronous, since the web profile serves requests during `apply`. */
import { fileURLToPath } from 'node:url'
import { printable } from '../../errors.ts'
import { patchAdapter } from '../../patch/apply.ts'
import { readText } from '../../patch/files.ts'
import { adapterSeenFrom } from '../../patch/resolve.ts'
import { RUNTIME_NAME } from '../../patch/stamp.ts'

const IN_PROCESS = 'Calls are repaired in process instead.'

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

function patchAndDescribe(baseUrl: string): string {
  let adapter: string | undefined
  try {
    adapter = adapterSeenFrom(fileURLToPath(baseUrl))
    if (!adapter) return `skipped the patch: found no pi-ai adapter in this DSH. ${IN_PROCESS}`
    const { changed, notes } = patchAdapter(adapter)
    return changed
      ? [`patched ${adapter}`, notes.join(' ')].filter(Boolean).join('. ')
      : `already patched ${adapter}`
  } catch (error) {
    const cause = String((error as Error).message).replace(/\.?$/, '.')
    return `skipped ${adapter ?? 'the patch'}: ${cause} ${whoRepairs(adapter)}`
  }
}

/** Returns the line to print, and never throws. `baseUrl` is the plugin context's. */
export const patchAtStartup = (baseUrl: string): string => printable(patchAndDescribe(baseUrl))
