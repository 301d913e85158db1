import { unlinkSync } from 'node:fs'

/**
 * A missing file is no fault. `rmSync` would not do: on Windows, some releases of Node 24 silently delete nothing
 * in a path that is not ASCII, such as a home with a Chinese name (nodejs/node#61067).
 */
export function removeFile(path: string): void {
  try {
    unlinkSync(path)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
  }
}
