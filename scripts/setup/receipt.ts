/** Remembers what set-up made, so that uninstalling takes away exactly that. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, unlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeFileSync } from 'atomically'
import { dataFolder } from '../../plugin/paths.ts'
import { readJson, readText } from './config-files.ts'
import type { HostName } from './hosts.ts'

/** A DSH profile or an OpenCode config folder that depends on the installed copy. */
export interface Target {
  host: HostName
  folder: string
}

type Change = { path: string; target?: string } & (
  | { kind: 'folder' }
  | { kind: 'file'; text: string; staysWith?: string }
  | { kind: 'first lines'; text: string }
)

interface Entries {
  targets: Target[]
  /** Oldest first. */
  changes: Change[]
}

/** Latin-1 carries the user's own lines through byte for byte. */
const readBytes = (path: string): string => readFileSync(path, 'latin1')

/** Spares files edited since and folders now in use. */
function undo(change: Change): void {
  const { path } = change
  if (!existsSync(path)) return
  if (change.kind === 'folder') {
    if (readdirSync(path).length === 0) rmdirSync(path)
  } else if (change.kind === 'first lines') {
    if (readBytes(path).includes(change.text))
      writeFileSync(path, readBytes(path).replace(change.text, ''), 'latin1')
  } else if (readText(path) === change.text && !(change.staysWith && existsSync(change.staysWith)))
    unlinkSync(path)
}

export class Receipt {
  readonly #file = join(dataFolder(), 'receipt.json')
  readonly #entries: Entries = readJson(this.#file) ?? { targets: [], changes: [] }
  #target: string | undefined

  get targets(): Target[] {
    return this.#entries.targets
  }

  /** Books what `act` changes to `target`. The target is saved first, so that a kill cannot hide a user of the copy. */
  record(target: Target, act: () => void): void {
    if (!this.targets.some(({ folder }) => folder === target.folder)) this.targets.push(target)
    this.save()
    this.#target = target.folder
    try {
      act()
    } finally {
      this.#target = undefined
    }
  }

  #add(change: Change): void {
    const others = this.#entries.changes.filter(
      ({ kind, path }) => kind !== change.kind || path !== change.path,
    )
    this.#entries.changes = [...others, { ...change, target: this.#target }]
  }

  createFolder(path: string): void {
    if (existsSync(path)) return
    this.createFolder(dirname(path))
    mkdirSync(path, { recursive: true })
    this.#add({ kind: 'folder', path })
  }

  /** Leaves an existing file as it is. A new one is not removed as long as the file `staysWith` exists. */
  createFile(path: string, text: string, staysWith?: string): void {
    if (existsSync(path)) return
    this.createFolder(dirname(path))
    writeFileSync(path, text)
    this.#add({ kind: 'file', path, text, staysWith })
  }

  /** Puts `text` at the top of a file, once. */
  prepend(path: string, text: string): void {
    this.createFile(path, '')
    if (readBytes(path).includes(text)) return
    writeFileSync(path, text + readBytes(path), 'latin1')
    this.#add({ kind: 'first lines', path, text })
  }

  save(): void {
    writeFileSync(this.#file, `${JSON.stringify(this.#entries, null, 2)}\n`)
  }

  /** Takes back the changes made for one target, or all of them. */
  undo(target?: Target): void {
    for (const change of this.#entries.changes.toReversed()) {
      if (!target || change.target === target.folder) undo(change)
    }
  }
}
