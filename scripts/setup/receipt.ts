/** Remembers what set-up made, so that uninstalling takes away exactly that. */
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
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

interface Entries {
  targets: Target[]
  /** In order of creation. A folder has no text. */
  created: { path: string; text?: string }[]
}

export class Receipt {
  readonly #file = join(dataFolder(), 'receipt.json')
  readonly #entries: Entries = readJson(this.#file) ?? { targets: [], created: [] }

  get targets(): Target[] {
    return this.#entries.targets
  }

  remember(target: Target): void {
    if (!this.targets.some(({ folder }) => folder === target.folder)) this.targets.push(target)
  }

  createFolder(path: string): void {
    if (existsSync(path)) return
    this.createFolder(dirname(path))
    mkdirSync(path, { recursive: true })
    this.#entries.created.push({ path })
  }

  /** Leaves an existing file as it is. */
  createFile(path: string, text: string): void {
    if (existsSync(path)) return
    this.createFolder(dirname(path))
    writeFileSync(path, text)
    this.#entries.created.push({ path, text })
  }

  save(): void {
    writeFileSync(this.#file, `${JSON.stringify(this.#entries, null, 2)}\n`)
  }

  /** Spares files edited since and folders now in use. */
  removeCreated(): void {
    for (const { path, text } of this.#entries.created.toReversed()) {
      if (!existsSync(path)) continue
      if (text === undefined) {
        if (readdirSync(path).length === 0) rmdirSync(path)
      } else if (readText(path) === text) rmSync(path)
    }
  }
}
