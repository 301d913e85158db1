/** How large a host's first request is in the working folder, before the user's own words. */
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { estimateJson, estimateText, sum } from '../../../plugin/budget/sizing/estimate.ts'
import type { HostProfile } from '../../../plugin/profile.ts'
import { HOSTS } from '../../hosts/index.ts'
import { latestRequest } from '../request-log.ts'
import type { HostState } from './hosts.ts'

/** Every host reads the first of these that a folder has. */
const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md']

/** What a request holds beside the prompt and the tools' words: the template, the folder and date, a short task. */
const FRAME_TOKENS = 350
const SCHEMA_TOKENS = 40

export interface FirstRequest {
  tokens: number
  /** With all that the plugin can shorten shortened. */
  least: number
  instructions: { files: string[]; tokens: number }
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
  return { files, tokens: sum(files, (file) => estimateText(readFileSync(file, 'utf8'))) }
}

/** Our short prompt, and our short versions of the tools that are always offered. */
function leastPreamble({ briefPrompt, briefs, coreTools }: HostProfile): number {
  const tools = [...coreTools].flatMap((name) => briefs[name] ?? [])
  const ofTools = sum(
    tools,
    ({ text, parameters }) => SCHEMA_TOKENS + estimateJson([text, parameters]),
  )
  return FRAME_TOKENS + estimateText(briefPrompt(coreTools)) + ofTools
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
    return { tokens, least: tokens, instructions: { files: [], tokens: 0 }, isOwn: false }
  }
  const instructions = instructionsOf(host)
  const logged = loggedPreamble(host)
  const preamble = logged ?? host.advice.stockFirstRequest(host.version)
  return {
    tokens: preamble + instructions.tokens,
    least: Math.min(preamble, leastPreamble(host.profile)) + instructions.tokens,
    instructions,
    isOwn: logged !== undefined || instructions.tokens > 0,
  }
}
