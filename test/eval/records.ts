/** Results on disk, one file each, so that a stopped run resumes and its failures can be read. */
import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeAtomically } from '../../plugin/files/atomic.ts'

/** A pattern counts by its source, which JSON would drop. */
export const fingerprint = (value: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify(value, (_key, part) => (part instanceof RegExp ? String(part) : part)))
    .digest('hex')
    .slice(0, 8)

export type Records = ReturnType<typeof openRecords>

/** `setup` holds all that could change a result. Runs that differ in it get different folders. */
export function openRecords(root: string, name: string, setup: object, fresh = false) {
  const folder = join(root, `${name}-${fingerprint(setup)}`)
  const saveText = (path: string, text: string): void => writeAtomically(join(folder, path), text)
  const save = (key: string, record: object): void =>
    saveText(`${key}.json`, JSON.stringify(record, null, 1))
  save('setup', setup)
  return {
    folder,
    save,
    saveText,
    find<Record>(key: string): Record | undefined {
      const file = join(folder, `${key}.json`)
      return !fresh && existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
    },
  }
}
