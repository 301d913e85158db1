/** How large a host's first request is in the working folder, before the user's own words. */
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { estimateText, sum } from '../../../plugin/budget/sizing/estimate.ts'
import { HOSTS } from '../../hosts/index.ts'
import { latestRequest } from '../request-log.ts'
import type { HostState } from './hosts.ts'

/** Every host reads the first of these that a folder has. */
const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md']

export interface FirstRequest {
  tokens: number
  instructions: { files: string[]; text: string; tokens: number }
  /** It counts the user's own instructions, and their skills and tools if a request has been logged. */
  isOwn: boolean
}

/** From the working folder up to the root of its repository. */
function projectFolders(): string[] {
  const folders = [process.cwd()]
  for (let at = process.cwd(); !existsSync(join(at, '.git')); at = dirname(at)) {
    if (dirname(at) === at) return [process.cwd()]
    folders.push(dirname(at))
  }
  return folders
}

function instructionsOf(host: HostState): FirstRequest['instructions'] {
  const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile()
  const files = [...new Set([host.traceFolder(), ...projectFolders()])].flatMap(
    (folder) => INSTRUCTION_FILES.map((name) => join(folder, name)).find(isFile) ?? [],
  )
  // Read as the hosts read it, whatever it was saved as.
  const text = files.map((file) => readFileSync(file, 'utf8')).join('\n')
  return { files, text, tokens: estimateText(text) }
}

function loggedPreamble({ profile }: HostState): number | undefined {
  const logged = latestRequest(
    ({ host, report }) =>
      host === profile.name &&
      report?.purpose === 'chat' &&
      report.parts.some(({ kind }) => kind === 'tool'),
  )
  const parts = logged?.report?.parts.filter(({ kind }) =>
    ['system', 'tool', 'skill'].includes(kind),
  )
  return parts && sum(parts, ({ before }) => before)
}

/** With no host, that of the host whose request is largest. */
export function firstRequestOf(host: HostState | undefined): FirstRequest {
  if (!host) {
    const tokens = Math.max(...HOSTS.map(({ advice }) => advice.stockFirstRequest(undefined)))
    return { tokens, instructions: { files: [], text: '', tokens: 0 }, isOwn: false }
  }
  const instructions = instructionsOf(host)
  const logged = loggedPreamble(host)
  const preamble = logged ?? host.advice.stockFirstRequest(host.version)
  return {
    tokens: preamble + instructions.tokens,
    instructions,
    isOwn: logged !== undefined || instructions.tokens > 0,
  }
}
