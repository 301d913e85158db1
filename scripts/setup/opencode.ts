/** Registers the installed copy in OpenCode, without touching the user's config file. */
import { unlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { writeFileSync } from 'atomically'
import { readText } from './config-files.ts'
import { installedCopy, LOADER_HEADING, loaderIn } from './locations.ts'
import type { Receipt } from './receipt.ts'
import { preventStall } from './stall.ts'

export const hasLoader = (folder: string): boolean =>
  readText(loaderIn(folder)).startsWith(LOADER_HEADING)

export function addLoader(folder: string, receipt: Receipt): void {
  const entry = pathToFileURL(join(installedCopy(), 'dist/opencode.js')).href
  preventStall(folder, receipt)
  receipt.createFolder(dirname(loaderIn(folder)))
  writeFileSync(
    loaderIn(folder),
    `${LOADER_HEADING}export { default } from ${JSON.stringify(entry)}\n`,
  )
}

export const removeLoader = (folder: string): void => unlinkSync(loaderIn(folder))
