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

export class Loader {
  readonly #entry: string
  readonly #subfolders: [string, ...string[]]

  /** `entry` is a file of dist/. The host loads from all `subfolders`; the script goes into the first. */
  constructor(entry: string, ...subfolders: [string, ...string[]]) {
    this.#entry = entry
    this.#subfolders = subfolders
  }

  #fileIn(folder: string): string {
    return join(folder, this.#subfolders[0], `${PACKAGE}.js`)
  }

  has(folder: string): boolean {
    return readText(this.#fileIn(folder)).startsWith(HEADING)
  }

  add(folder: string, receipt: Receipt): void {
    const url = pathToFileURL(join(installedCopy(), 'dist', this.#entry)).href
    receipt.createFolder(dirname(this.#fileIn(folder)))
    replaceFile(this.#fileIn(folder), `${HEADING}export { default } from ${JSON.stringify(url)}\n`)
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
