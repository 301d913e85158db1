/** Looks at the project's files for the budget. What cannot be looked at counts as missing. */
import { readFileSync, type Stats, statSync } from 'node:fs'

const LARGEST_FILE = 4_000_000

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

export const disk = {
  isFile: (path: string): boolean => Boolean(statsOf(path)?.isFile()),
  isFolder: (path: string): boolean => Boolean(statsOf(path)?.isDirectory()),
  textOf(path: string): string | undefined {
    const stats = statsOf(path)
    try {
      return stats?.isFile() && stats.size <= LARGEST_FILE
        ? new TextDecoder().decode(readFileSync(path))
        : undefined
    } catch {
      return undefined
    }
  },
}
