/** Registers the installed copy in a host that loads every script in a folder, so that its config needs no edit. */

import { existsSync, unlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { removeLeftovers } from '../../plugin/files/atomic.ts'
import { readText } from '../shared/config-files.ts'
import { installedCopy, PACKAGE } from '../shared/locations.ts'
import { type Receipt, replaceFile } from '../shared/receipt.ts'
import type { Registration } from './host.ts'

const HEADING =
  '// Written by "toolcall-guard setup". "toolcall-guard setup --uninstall" removes it.\n'

export const inConfig = (file: string): Registration => ({
  route: 'config',
  file,
  howToRemove: `take it out of ${file}`,
})

/** The URL of a file of dist/ in the installed copy, as a string literal. */
export const installedEntry = (name: string): string =>
  JSON.stringify(pathToFileURL(join(installedCopy(), 'dist', name)).href)

export class Loader {
  readonly #script: () => string
  readonly #subfolders: [string, ...string[]]

  /** The host loads from all `subfolders`; the script goes into the first. */
  constructor(script: () => string, ...subfolders: [string, ...string[]]) {
    this.#script = script
    this.#subfolders = subfolders
  }

  #fileIn(folder: string): string {
    return join(folder, this.#subfolders[0], `${PACKAGE}.js`)
  }

  has(folder: string): boolean {
    return readText(this.#fileIn(folder)).startsWith(HEADING)
  }

  add(folder: string, receipt: Receipt): void {
    receipt.createFolder(dirname(this.#fileIn(folder)))
    replaceFile(this.#fileIn(folder), HEADING + this.#script())
  }

  remove(folder: string): void {
    removeLeftovers(this.#fileIn(folder))
    if (this.has(folder)) unlinkSync(this.#fileIn(folder))
  }

  /** Set-up's script, and any of the user's own with the package's name. */
  registrationsIn(folder: string): Registration[] {
    return this.#subfolders
      .flatMap((name) => ['js', 'ts'].map((ending) => join(folder, name, `${PACKAGE}.${ending}`)))
      .filter((file) => existsSync(file))
      .map((file) => ({
        route: readText(file).startsWith(HEADING) ? 'setup' : 'config',
        file,
        howToRemove: `delete ${file}`,
      }))
  }
}
