/** Patches one adapter on disk. Whatever fails, and whenever the process dies, the file is whole. */
import { realpathSync } from 'node:fs'
import { removeLeftovers } from '../files/atomic.ts'
import { EARLIER_TOOL, REMOVE_EARLIER_TOOL } from './earlier-tool.ts'
import { backupOf, readText, replaceAdapter, requireWritable, writeBeside } from './files.ts'
import { inspect, runtimeText } from './inspect.ts'
import { piAiVersionOf, untestedNote } from './releases.ts'
import { transform } from './transform.ts'

export interface PatchResult {
  /** False if the adapter already had this patch. */
  changed: boolean
  before: string
  after: string
  /** Sentences for the user. */
  notes: string[]
}

/** Throws a GuardError, with the adapter unchanged, if it cannot be patched. */
export function patchAdapter(path: string, { dryRun = false } = {}): PatchResult {
  const before = readText(path)
  const file = realpathSync(path)
  const found = inspect(file, before)
  if ('problem' in found) throw found.problem
  if (found.state === 'patched') return { changed: false, before, after: before, notes: [] }
  if (!dryRun) requireWritable(file)

  const after = transform(found.original, runtimeText())
  if (!dryRun) {
    removeLeftovers(file)
    writeBeside(file, backupOf(file), found.original)
    replaceAdapter(file, before, after)
  }
  const notes = [
    untestedNote(piAiVersionOf(file)),
    found.state === 'outdated' && 'This replaces an older patch.',
    found.state === 'earlier-tool' &&
      `This replaces the edits of ${EARLIER_TOOL}. ${REMOVE_EARLIER_TOOL}`,
  ]
  return { changed: true, before, after, notes: notes.filter((note) => typeof note === 'string') }
}
