/** The few changes that would take most out of a request as the host sends it. */

import type { Part } from '../../../plugin/budget/report.ts'
import { sum } from '../../../plugin/budget/sizing/estimate.ts'
import { dshProfile } from '../../../plugin/hosts/dsh/profile.ts'
import type { HostProfile } from '../../../plugin/profile.ts'
import { clip } from '../terminal.ts'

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
/** Below this, the history is mostly the context that a host adds to any conversation. */
const LEAST_HISTORY = 500

const CHANGES: Partial<Record<Part['kind'], string>> = {
  instructions: 'Shorten AGENTS.md and your other instruction files.',
  history: 'Run /compact, or start a new conversation.',
  message: 'Put long pasted text in a file, and name the file in your message.',
}

/** DSH calls an MCP tool `mcp__server__tool`, and OpenCode `server_tool`. */
const prefixOf = (name: string): string => /^mcp__.+?__|^[^_]+_/.exec(name)?.[0] ?? name

function groupSaving(prefix: string, tools: Part[], host: string | undefined): Saving {
  const tokens = sum(tools, ({ before }) => before)
  const server = /^mcp__(.+)__$/.exec(prefix)?.[1]
  const count = tools.length === 1 ? '1 tool' : `${tools.length} tools`
  if (server) {
    const how = host === 'DSH' ? ': set "disabled: true" on its entry in cordis.patch.yml' : ''
    return { tokens, change: `Turn off the MCP server ${clip(server, 40)} (${count})${how}.` }
  }
  if (tools.length === 1)
    return {
      tokens,
      change: `Turn off the tool ${clip(tools[0]?.name ?? '', 40)} if you do not use it.`,
    }
  const named = `${count} named ${clip(prefix, 40)}*`
  if (host !== 'OpenCode')
    return { tokens, change: `Turn off the ${named} if you do not use them.` }
  return {
    tokens,
    change: `Turn off the MCP server with the ${named}: set "enabled": false on it in opencode.json.`,
  }
}

/** The host's own tools share one line, which leaves the others for what the user added. */
function builtInSaving(tools: Part[]): Saving {
  const largest = tools.toSorted((a, b) => b.before - a.before).slice(0, BUILT_IN_NAMED)
  const names = largest.map(({ name }) => name).join(', ')
  return {
    tokens: sum(largest, ({ before }) => before),
    change: `Turn off built-in tools that you do not use, such as ${names}.`,
  }
}

function toolSavings(tools: Part[], profile: HostProfile | undefined): Saving[] {
  const builtIn: Part[] = []
  const groups = new Map<string, Part[]>()
  for (const tool of tools) {
    const name = tool.name ?? ''
    // Other clients name their basic tools much as DSH does.
    if ((profile ?? dshProfile).coreTools.has(name)) continue
    if (profile && Object.hasOwn(profile.briefs, name)) builtIn.push(tool)
    else {
      const group = groups.get(prefixOf(name)) ?? []
      group.push(tool)
      groups.set(prefixOf(name), group)
    }
  }
  return [
    builtInSaving(builtIn),
    ...[...groups].map(([prefix, group]) => groupSaving(prefix, group, profile?.name)),
  ]
}

function skillSavings(skills: Part[]): Saving[] {
  const each = skills.map(({ name = '', before }) => ({
    tokens: before - SHORT_SKILL,
    change: `Shorten the description of the skill ${clip(name, 40)} to one sentence.`,
  }))
  const all = {
    tokens: sum(skills, ({ before }) => before),
    change: `Remove those of your ${skills.length} skills that you do not use.`,
  }
  return skills.length < MANY_SKILLS ? each : [all, ...each]
}

export function savingsOf(parts: Part[], profile: HostProfile | undefined): Saving[] {
  const ofKind = (kind: Part['kind']): Part[] => parts.filter((part) => part.kind === kind)
  const others = parts.flatMap(({ kind, before }) => {
    const change = CHANGES[kind]
    return change && (kind !== 'history' || before > LEAST_HISTORY)
      ? { tokens: before, change }
      : []
  })
  return [...toolSavings(ofKind('tool'), profile), ...skillSavings(ofKind('skill')), ...others]
    .filter(({ tokens }) => tokens >= LEAST_WORTH_SAYING)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, SHOWN)
}
