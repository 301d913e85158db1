/**
 * With any plugin registered, OpenCode waits at start-up until npm has put its plugin SDK into each config folder.
 * Offline, npm's two retries make that 70 seconds at every start. An .npmrc there makes npm give up at once.
 * Marking the SDK as installed would be quicker still, but would break the user's own tools that import it.
 */
import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { writeFileSync } from 'atomically'
import { readText } from './config-files.ts'
import type { Receipt } from './receipt.ts'

const SETTINGS = `# Added by toolcall-guard, so that OpenCode starts promptly when it is offline.
fetch-retries=0
fetch-timeout=10000
`

/** OpenCode's own installer makes ~/.opencode, which then counts as a config folder too. */
function foldersBeside(configFolder: string): string[] {
  const others = [join(homedir(), '.opencode'), process.env.OPENCODE_CONFIG_DIR ?? '']
  return [configFolder, ...others.filter((folder) => existsSync(folder))]
}

/** Latin-1 carries the user's own lines through byte for byte. */
function editNpmrc(folder: string, edit: (text: string) => string): void {
  const file = join(folder, '.npmrc')
  if (!existsSync(file)) return
  const text = readFileSync(file, 'latin1')
  if (edit(text) !== text) writeFileSync(file, edit(text), 'latin1')
}

export function preventStall(configFolder: string, receipt: Receipt): void {
  for (const folder of foldersBeside(configFolder)) {
    if (readText(join(folder, 'package-lock.json')).includes('"@opencode-ai/plugin"')) continue
    // npm reads the .npmrc beside the nearest package.json, which could otherwise be one in the home folder.
    receipt.createFile(join(folder, 'package.json'), '{}\n')
    receipt.createFile(join(folder, '.npmrc'), '')
    // The last value wins, so the user's own settings still hold.
    editNpmrc(folder, (text) => (text.includes(SETTINGS) ? text : SETTINGS + text))
  }
}

export function undoPreventStall(configFolder: string): void {
  for (const folder of foldersBeside(configFolder)) editNpmrc(folder, (text) => text.replace(SETTINGS, ''))
}
