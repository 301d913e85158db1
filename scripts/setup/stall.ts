/**
 * With any plugin registered, OpenCode waits at start-up until npm has put its plugin SDK into each config folder.
 * Offline, npm's two retries make that 70 seconds at every start. These settings make npm give up at once.
 * Marking the SDK as installed would be quicker still, but would break the user's own tools that import it.
 */
import { accessSync, constants, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { readText } from './config-files.ts'
import { findOnPath } from './hosts.ts'
import type { Receipt } from './receipt.ts'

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

export function preventStall(configFolder: string, receipt: Receipt): void {
  for (const folder of foldersBeside(configFolder)) {
    if (readText(join(folder, 'package-lock.json')).includes('"@opencode-ai/plugin"')) continue
    // npm reads the .npmrc beside the nearest package.json, which could otherwise be one in the home folder.
    receipt.createFile(join(folder, 'package.json'), '{}\n')
    receipt.prepend(join(folder, '.npmrc'), SETTINGS)
  }
  const prefix = programPrefix()
  if (prefix) receipt.prepend(join(prefix, 'etc', 'npmrc'), SETTINGS)
}
