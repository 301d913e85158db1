/** Where the running pi keeps its files. Only modules that pi compiles itself can ask it. */
import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { parseObject } from '../../protocol/json.ts'

export const readIfThere = (file: string): string =>
  existsSync(file) ? readFileSync(file, 'utf8') : ''

export function agentFolder(): string {
  const chosen = process.env.PI_CODING_AGENT_DIR
  return chosen ? chosen.replace(/^~(?=$|[\\/])/, homedir) : join(homedir(), '.pi', 'agent')
}

/** The npm package runs dist/bundle/cli.js. The single executable has its manifest beside it. */
export function runningVersion(): string | undefined {
  const [, script = ''] = process.argv
  const folders = [
    process.env.PI_PACKAGE_DIR,
    existsSync(script) && join(realpathSync(script), '../../..'),
    dirname(process.execPath),
  ]
  return folders
    .filter((folder) => typeof folder === 'string')
    .map((folder) => readIfThere(join(folder, 'package.json')))
    .map((text) => parseObject<{ name: string; version: string }>(text))
    .find((manifest) => manifest?.name?.endsWith('/pi-coding-agent'))?.version
}
