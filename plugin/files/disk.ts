/** Looks at the project's files for the budget. What cannot be looked at counts as missing. */
import { readFileSync, statSync } from 'node:fs'

const LARGEST_FILE = 4_000_000

function sizeOfFile(path: string): number | undefined {
  try {
    const stats = statSync(path)
    return stats.isFile() ? stats.size : undefined
  } catch {
    return undefined
  }
}

export const disk = {
  isFile: (path: string): boolean => sizeOfFile(path) !== undefined,
  textOf(path: string): string | undefined {
    const size = sizeOfFile(path)
    try {
      return size !== undefined && size <= LARGEST_FILE ? readFileSync(path, 'utf8') : undefined
    } catch {
      return undefined
    }
  },
}
