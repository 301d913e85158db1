/** Works out what state an adapter's text is in. Our own output and pi-ai's releases are known by hash, unparsed. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { GuardError } from '../errors.ts'
import { packageRoot } from '../package.ts'
import { findAnchors, parseModule } from './anchors.ts'
import { hasEarlierEdits, textBeforeEarlierTool } from './earlier-tool.ts'
import { backupOf } from './files.ts'
import { isPristine } from './releases.ts'
import { PATCH_VERSION, RUNTIME_NAME, readStamp, sha256 } from './stamp.ts'

export type Inspection =
  /** `original` is the text without anyone's patch. */
  | { state: 'original' | 'patched' | 'outdated' | 'earlier-tool'; original: string }
  | { state: 'modified' | 'unrecognised'; problem: GuardError }

export const runtimeText = (): string =>
  readFileSync(join(packageRoot, 'dist', 'adapter-runtime.js'), 'utf8')

export function modifiedSincePatching(file: string): GuardError {
  return new GuardError(
    'The adapter was edited after it was patched.',
    `To drop those edits, copy ${backupOf(file)} over it or reinstall the host.`,
  )
}

function inspectUnknown(file: string, text: string): Inspection {
  const program = parseModule(text)
  if (hasEarlierEdits(program)) {
    // That tool also edits an adapter that we have patched, and then its backup holds our patch.
    const backup = textBeforeEarlierTool(file, text)
    const before = inspect(file, backup)
    return 'original' in before ? { state: 'earlier-tool', original: before.original } : before
  }
  if (text.includes(RUNTIME_NAME))
    return { state: 'modified', problem: modifiedSincePatching(file) }
  findAnchors(program)
  return { state: 'original', original: text }
}

export function inspect(file: string, text: string): Inspection {
  const ours = readStamp(text)
  if (ours) {
    const isCurrent =
      ours.stamp.version === PATCH_VERSION && ours.stamp.runtime === sha256(runtimeText())
    return { state: isCurrent ? 'patched' : 'outdated', original: ours.original }
  }
  if (isPristine(text)) return { state: 'original', original: text }
  try {
    return inspectUnknown(file, text)
  } catch (problem) {
    if (problem instanceof GuardError) return { state: 'unrecognised', problem }
    throw problem
  }
}
