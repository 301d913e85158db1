/**
 * With any plugin registered, OpenCode 1 waits at start-up until npm has put its plugin SDK into each config folder.
 * Offline, npm's two retries make that 70 seconds at every start. These settings make npm give up at once.
 * Marking the SDK as installed would be quicker still, but would break the user's own tools that import it.
 */
import { accessSync, constants, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { readText } from '../../shared/config-files.ts'
import { type Finding, skip } from '../../shared/finding.ts'
import { findOnPath } from '../../shared/programs.ts'
import type { Receipt } from '../../shared/receipt.ts'

/** They go first: the last value wins, so the user's own still hold. The timeout does not cut a slow download. */
const SETTINGS = `# Added by toolcall-guard, so that OpenCode starts promptly when it is offline.
fetch-retries=0
fetch-timeout=10000
`

/** Where its own installer, npm and Homebrew put OpenCode. A shared prefix such as /usr also governs the user's npm. */
const OWN_PREFIX = /[/\\](\.opencode|node_modules[/\\]opencode-ai|Cellar[/\\]opencode[/\\][^/\\]+)$/

function canWriteIn(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return true
  } catch {
    return false
  }
}

/** OpenCode's built-in npm reads etc/npmrc there. That reaches every project's .opencode folder without editing any. */
function programPrefix(): string | undefined {
  const program = findOnPath('opencode')
  if (!program) return undefined
  const behindWindowsShim = join(dirname(program), 'node_modules', 'opencode-ai')
  return [dirname(dirname(realpathSync(program))), behindWindowsShim].find(
    (prefix) => OWN_PREFIX.test(prefix) && canWriteIn(prefix),
  )
}

/** OpenCode's own installer makes ~/.opencode, which then counts as a config folder too. */
function foldersBeside(configFolder: string): string[] {
  const others = [join(homedir(), '.opencode'), process.env.OPENCODE_CONFIG_DIR ?? '']
  // OpenCode installs nothing into a folder that it cannot write.
  return [configFolder, ...others.filter(canWriteIn)]
}

const readOnly = (file: string): Finding =>
  skip(
    'plugin',
    `${file} is read-only, so OpenCode may wait for over a minute at each start when it is offline.`,
    'Add "fetch-retries=0" to that file, or set npm_config_fetch_retries=0 for OpenCode.',
  )

export function preventStall(configFolder: string, receipt: Receipt): Finding[] {
  const folders = foldersBeside(configFolder).filter(
    (folder) => !readText(join(folder, 'package-lock.json')).includes('"@opencode-ai/plugin"'),
  )
  // npm reads the .npmrc beside the nearest package.json, which could otherwise be one in the home folder.
  for (const folder of folders) receipt.createFile(join(folder, 'package.json'), '{}\n')
  const prefix = programPrefix()
  return [
    ...folders.map((folder) => join(folder, '.npmrc')),
    ...(prefix ? [join(prefix, 'etc', 'npmrc')] : []),
  ].flatMap((file) => (receipt.prepend(file, SETTINGS) ? [] : readOnly(file)))
}
