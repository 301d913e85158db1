import { join } from 'node:path'
import { library } from './libraries.ts'
import { packageRoot } from './package.ts'

const NAME = 'toolcall-guard'

/** Double quotes suit every shell, unless the path holds something that they expand. */
function quoted(path: string): string {
  if (/^[\w./:-]+$/.test(path)) return path
  if (!/["$`%!]/.test(path)) return `"${path}"`
  return `'${path.replaceAll("'", process.platform === 'win32' ? "''" : "'\\''")}'`
}

/** How the user can run our command. A host's plugin manager does not put it on PATH. */
export function ownCommand(): string {
  const found = library('which').sync(NAME, { nothrow: true })
  // npx and npm scripts add their folder to PATH for one run only.
  const lasts = found && !found.includes('node_modules')
  return lasts ? NAME : `node ${quoted(join(packageRoot, 'dist', 'cli.js'))}`
}
