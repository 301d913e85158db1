/** The few changes that would free most room. A part counts as fitted: what the plugin already cuts frees nothing. */

import { familyOf } from '../../../plugin/budget/preamble/pins.ts'
import type { Part } from '../../../plugin/budget/report.ts'
import { sum } from '../../../plugin/budget/sizing/estimate.ts'
import type { Host } from '../../hosts/host.ts'
import { HOSTS } from '../../hosts/index.ts'
import { clip } from '../../shared/terminal.ts'

export interface Saving {
  /** At most. */
  tokens: number
  change: string
}

const SHOWN = 4
const BUILT_IN_NAMED = 3
const LEAST_WORTH_SAYING = 100
/** A skill's entry with a description of one sentence. */
const SHORT_SKILL = 60
const MANY_SKILLS = 5
/** About what a summary and the context that a host adds to any conversation take. */
const LEAST_HISTORY = 500

const CHANGES: Partial<Record<Part['kind'], string>> = {
  instructions: 'Shorten AGENTS.md and your other instruction files.',
  history: 'Run /compact, or start a new conversation.',
  message: 'Put long pasted text in a file, and name the file in your message.',
}

const roomTakenBy = (parts: Part[]): number => sum(parts, ({ after }) => after)

function familySaving(family: string, tools: Part[], host: Host | undefined): Saving {
  const tokens = roomTakenBy(tools)
  const name = tools[0]?.name ?? ''
  if (tools.length === 1)
    return { tokens, change: `Turn off the tool ${clip(name, 40)} if you do not use it.` }
  const named = `${tools.length} tools named ${clip(family, 40)}`
  const server = host?.advice.mcpPrefix.exec(name)?.[1]
  const change = server
    ? `Turn off the MCP server ${clip(server, 40)}, with the ${named}: ${host.advice.turnOffMcpServer}.`
    : `Turn off the ${named} if you do not use them.`
  return { tokens, change }
}

/** The host's own tools share one line, which leaves the others for what the user added. */
function builtInSaving(tools: Part[]): Saving {
  const largest = tools.toSorted((a, b) => b.after - a.after).slice(0, BUILT_IN_NAMED)
  const names = largest.map(({ name }) => name).join(', ')
  return {
    tokens: roomTakenBy(largest),
    change: `Turn off built-in tools that you do not use, such as ${names}.`,
  }
}

function toolSavings(tools: Part[], host: Host | undefined): Saving[] {
  const builtIn: Part[] = []
  const families = new Map<string, Part[]>()
  // Other clients name their basic tools much as the known hosts do.
  const profiles = (host ? [host] : HOSTS).map(({ profile }) => profile)
  for (const tool of tools) {
    const name = tool.name ?? ''
    if (profiles.some(({ coreTools }) => coreTools.has(name))) continue
    if (host && Object.hasOwn(host.profile.briefs, name)) builtIn.push(tool)
    else {
      const members = families.get(familyOf(name)) ?? []
      members.push(tool)
      families.set(familyOf(name), members)
    }
  }
  return [
    builtInSaving(builtIn),
    ...[...families].map(([family, members]) => familySaving(family, members, host)),
  ]
}

function skillSavings(skills: Part[]): Saving[] {
  const each = skills.map(({ name = '', after }) => ({
    tokens: after - SHORT_SKILL,
    change: `Shorten the description of the skill ${clip(name, 40)} to one sentence.`,
  }))
  const all = {
    tokens: roomTakenBy(skills),
    change: `Remove those of your ${skills.length} skills that you do not use.`,
  }
  return skills.length < MANY_SKILLS ? each : [all, ...each]
}

export function savingsOf(parts: Part[], host: Host | undefined): Saving[] {
  const ofKind = (kind: Part['kind']): Part[] => parts.filter((part) => part.kind === kind)
  const others = parts.flatMap(({ kind, after }) => {
    const change = CHANGES[kind]
    return change ? { tokens: kind === 'history' ? after - LEAST_HISTORY : after, change } : []
  })
  return [...toolSavings(ofKind('tool'), host), ...skillSavings(ofKind('skill')), ...others]
    .filter(({ tokens }) => tokens >= LEAST_WORTH_SAYING)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, SHOWN)
}
