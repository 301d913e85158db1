/**
 * Remembers what set-up made, so that uninstalling takes away exactly that. Each change is saved before
 * it is made, so that a kill hides nothing.
 */

import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  unlinkSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { GuardError } from '../../plugin/errors.ts'
import { removeLeftovers, writeAtomically } from '../../plugin/files/atomic.ts'
import { isWritable } from '../../plugin/patch/files.ts'
import { dataFolder } from '../../plugin/paths.ts'
import { readJson } from './config-files.ts'

/** A host's folder that depends on the installed copy. */
export interface Target {
  host: string
  folder: string
}

type Change = { path: string; target?: string | undefined } & (
  | { kind: 'folder' }
  | { kind: 'file'; text: string; staysWith?: string | undefined }
  | { kind: 'first lines'; text: string }
  | { kind: 'layout'; text: string; original: string }
)

interface Entries {
  targets: Target[]
  /** Oldest first. */
  changes: Change[]
}

export const receiptFile = (): string => join(dataFolder(), 'receipt.json')

/** Latin-1 carries the user's own lines through byte for byte. */
const readBytes = (path: string): string => readFileSync(path, 'latin1')
const writeBytes = (path: string, bytes: string): void =>
  writeAtomically(path, Buffer.from(bytes, 'latin1'))

/** Spares files edited since and folders now in use. */
function undo(change: Change): void {
  const { path } = change
  removeLeftovers(path)
  if (!existsSync(path)) return
  if (change.kind === 'folder') {
    if (lstatSync(path).isDirectory() && readdirSync(path).length === 0) rmdirSync(path)
  } else if (change.kind === 'first lines') {
    if (readBytes(path).includes(change.text) && isWritable(path))
      writeBytes(path, readBytes(path).replace(change.text, ''))
  } else if (readFileSync(path, 'utf8') === change.text) {
    if (change.kind === 'layout') writeAtomically(path, change.original)
    else if (!(change.staysWith && existsSync(change.staysWith))) unlinkSync(path)
  }
}

/** The folders that are missing on the way to `path`, outermost first. */
export const missingFolders = (path: string): string[] =>
  existsSync(path) ? [] : [...missingFolders(dirname(path)), path]

/** Writes a file that is not made read-only. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  if (existsSync(path) && !isWritable(path))
    throw new GuardError(`${path} is read-only.`, 'Allow writing to it, and run this again.')
  removeLeftovers(path)
  writeAtomically(path, content)
}

export class Receipt {
  readonly #entries: Entries = readJson(receiptFile()) ?? { targets: [], changes: [] }
  #target: string | undefined

  get targets(): Target[] {
    return this.#entries.targets
  }

  /** Books what `act` changes to `target`. */
  record<Result>(target: Target, act: () => Result): Result {
    if (!this.targets.some(({ folder }) => folder === target.folder)) this.targets.push(target)
    this.#save()
    this.#target = target.folder
    try {
      return act()
    } finally {
      this.#target = undefined
    }
  }

  #add(change: Change): void {
    const others = this.#entries.changes.filter(
      ({ kind, path }) => kind !== change.kind || path !== change.path,
    )
    this.#entries.changes = [...others, { ...change, target: this.#target }]
    this.#save()
  }

  #save(): void {
    replaceFile(receiptFile(), `${JSON.stringify(this.#entries, null, 2)}\n`)
  }

  /** Books folders that had to be made before the receipt could be saved. */
  adoptFolders(paths: string[]): void {
    for (const path of paths) this.#add({ kind: 'folder', path })
  }

  createFolder(path: string): void {
    this.adoptFolders(missingFolders(path))
    mkdirSync(path, { recursive: true })
  }

  /** Leaves an existing file as it is. A new one is not removed as long as the file `staysWith` exists. */
  createFile(path: string, text: string, staysWith?: string): void {
    if (lstatSync(path, { throwIfNoEntry: false })) return
    this.createFolder(dirname(path))
    this.#add({ kind: 'file', path, text, staysWith })
    replaceFile(path, text)
  }

  /** Puts `text` at the top of a file, once. Returns false if the file is read-only. */
  prepend(path: string, text: string): boolean {
    this.createFile(path, '')
    if (existsSync(path) && readBytes(path).includes(text)) return true
    if (!isWritable(path)) return false
    this.#add({ kind: 'first lines', path, text })
    writeBytes(path, text + readBytes(path))
    return true
  }

  /** Brings `original` back if taking our entries out of a file leaves it as `text`. */
  keepLayout(path: string, original: string, text: string): void {
    if (text !== original) this.#add({ kind: 'layout', path, text, original })
  }

  /** Takes back the changes made for one target, or all of them. Folders go last, the deepest first. */
  undo(target?: Target): void {
    const changes = this.#entries.changes
      .filter((change) => !target || change.target === target.folder)
      .reverse()
    const files = changes.filter(({ kind }) => kind !== 'folder')
    const folders = changes.filter(({ kind }) => kind === 'folder')
    folders.sort((a, b) => b.path.length - a.path.length)
    for (const change of [...files, ...folders]) undo(change)
  }
}
