/** Puts a project on disk and reads it back. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import glob from 'fast-glob'
import type { Files } from './tasks/task.ts'

const MAX_FILE_BYTES = 2 ** 20

export function writeProject(folder: string, files: Files): void {
  rmSync(folder, { recursive: true, force: true })
  for (const [path, text] of Object.entries(files)) {
    const file = join(folder, path)
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
  }
}

/** The model may have left anything here, so a link is never followed and a pipe is never opened. */
export function readProject(folder: string): Files {
  const entries = glob.sync('**', {
    cwd: folder,
    dot: true,
    onlyFiles: false,
    followSymbolicLinks: false,
    suppressErrors: true,
    stats: true,
    ignore: ['**/__pycache__/**'],
  })
  const files = entries
    .filter(({ dirent }) => !dirent.isDirectory())
    .map(({ path, dirent, stats }) => {
      const isReadable = dirent.isFile() && stats && stats.mode & 0o400
      const isText = isReadable && stats.size <= MAX_FILE_BYTES
      return [path, isText ? readFileSync(join(folder, path), 'utf8') : '(not a small text file)']
    })
  return Object.fromEntries(files)
}
