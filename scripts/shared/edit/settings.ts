/** Changes values in a host's settings, keeping comments and layout, in a way that can be undone. */
import { existsSync, readFileSync, unlinkSync } from 'node:fs'
import { GuardError } from '../../../plugin/errors.ts'
import { parseJsonc } from '../../../plugin/jsonc.ts'
import { library } from '../../../plugin/libraries.ts'
import { isWritable } from '../../../plugin/patch/files.ts'
import { decodeText } from '../../../plugin/text.ts'
import { parseYaml } from '../config-files.ts'
import { replaceFile } from '../receipt.ts'
import { setInJson } from './json.ts'
import type { Path } from './splice.ts'
import { setInYaml } from './yaml.ts'

export interface SettingChange {
  /** YAML by its name, or else JSON with comments. */
  file: string
  path: Path
  value: unknown
  /** Matches what the host fills in before it parses the file. */
  placeholder?: RegExp
}

/** Plain data, to be stored until the user wants it undone. It may hold the keys that the file holds. */
export interface FileEdit {
  file: string
  /** Missing for a new file. */
  before?: string | undefined
  after: string
}

/** With its BOM, if it has one. */
function readWhole(file: string): string | undefined {
  if (!existsSync(file)) return undefined
  const bytes = readFileSync(file)
  decodeText(bytes, file)
  return bytes.toString()
}

function changed(text: string, { file, path, value, placeholder }: SettingChange): string {
  if (/\.ya?ml$/.test(file)) {
    const after = setInYaml(text, path, value, file)
    parseYaml(after, file)
    return after
  }
  const readable = placeholder
    ? text.replace(placeholder, ({ length }) => '1'.repeat(length))
    : text
  parseJsonc(readable.replace(/^\uFEFF/, ''), file)
  return setInJson(text, path, value, readable)
}

function requireWritable(edits: FileEdit[]): void {
  const locked = edits.find(({ file }) => existsSync(file) && !isWritable(file))
  if (locked)
    throw new GuardError(
      `${locked.file} is read-only.`,
      'Allow writing to it, or make the change by hand.',
    )
}

/** Nothing is written unless every change can be made. */
export function changeSettings(changes: SettingChange[]): FileEdit[] {
  const edits = [...new Set(changes.map(({ file }) => file))]
    .map((file) => {
      const before = readWhole(file)
      const own = changes.filter((change) => change.file === file)
      return { file, before, after: own.reduce(changed, before ?? '') }
    })
    .filter(({ before, after }) => before !== after)
  requireWritable(edits)
  for (const { file, after } of edits) replaceFile(file, after)
  return edits
}

function reverted({ file, before, after }: FileEdit): string | undefined {
  const now = readWhole(file)
  if (now === after || now === before) return before
  const { applyPatch, structuredPatch } = library('diff')
  const reverse = structuredPatch(file, file, after, before ?? '', '', '', { context: 1 })
  const text = before !== undefined && now !== undefined && applyPatch(now, reverse)
  if (text !== false) return text
  throw new GuardError(
    `${file} has since been edited where it was changed.`,
    'Take the change out by hand.',
  )
}

/** Takes back the edits of one `changeSettings`, all or none. What the user has changed elsewhere in a file stays. */
export function undoEdits(edits: FileEdit[]): void {
  const texts = edits.map((edit) => ({ file: edit.file, text: reverted(edit) }))
  requireWritable(edits)
  for (const { file, text } of texts) {
    if (text !== undefined) replaceFile(file, text)
    else if (existsSync(file)) unlinkSync(file)
  }
}
