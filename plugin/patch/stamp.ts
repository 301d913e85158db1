/** The last line of a patched adapter. It proves that the file is our output, and says how to undo the patch. */
import { createHash } from 'node:crypto'

/** Raise this when the text that wraps the anchors changes. A change to the runtime shows in its hash. */
export const PATCH_VERSION = 1

/** The one name that the patch adds to the adapter. */
export const RUNTIME_NAME = '__toolcallGuard'

export interface Stamp {
  version: number
  /** SHA-256 of the appended runtime. */
  runtime: string
  /** SHA-256 of the adapter before patching. */
  original: string
  /** SHA-256 of everything before the stamp. */
  patched: string
  /** Where text was added, as offset and length in the patched text, in order. */
  added: [number, number][]
}

const MARK = '// toolcall-guard patch '

export const sha256 = (content: string | Uint8Array): string =>
  createHash('sha256').update(content).digest('hex')

export function addStamp(body: string, fields: Omit<Stamp, 'patched'>): string {
  const { version, runtime, original, added } = fields
  return `${body}${MARK}${JSON.stringify({ version, runtime, original, patched: sha256(body), added })}\n`
}

/** The stamp and the text before patching, but only if `text` is exactly what some release of the patcher wrote. */
export function readStamp(text: string): { stamp: Stamp; original: string } | undefined {
  const start = text.lastIndexOf(MARK)
  if (start < 0) return undefined
  try {
    const stamp: Stamp = JSON.parse(text.slice(start + MARK.length))
    const body = text.slice(0, start)
    const original = stamp.added.reduceRight(
      (rest, [at, length]) => rest.slice(0, at) + rest.slice(at + length),
      body,
    )
    return sha256(body) === stamp.patched && sha256(original) === stamp.original
      ? { stamp, original }
      : undefined
  } catch {
    return undefined
  }
}
