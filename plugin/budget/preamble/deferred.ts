/**
 * Deferred tools are left out of a request and listed in one tool of ours. A call of that tool never reaches the
 * host: the request is sent again with the definition that was asked for.
 */
import type { Tool } from '../../protocol/chat.ts'
import { estimateJson } from '../sizing/estimate.ts'
import { familyOf } from './pins.ts'
import { isDeferred, type SizedTool } from './tools.ts'

const HEAD = 'Rarely needed. Enables one of these extra tools:'

/** It must not take the name of one of the host's tools. */
export function loaderName(tools: SizedTool[]): string {
  let name = 'more_tools'
  while (tools.some((tool) => tool.name === name)) name += '_'
  return name
}

const loader = (name: string, description: string): Tool => ({
  type: 'function',
  function: {
    name,
    description,
    parameters: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
  },
})

export const LOADER_TOKENS = estimateJson(loader('more_tools', HEAD))

export const lineFor = ({ name, purpose }: SizedTool): string => `- ${name}: ${purpose}`

function families(tools: SizedTool[]): string[] {
  const members = new Map<string, string[]>()
  for (const { name } of tools) {
    const family = members.get(familyOf(name)) ?? []
    members.set(familyOf(name), family)
    family.push(name)
  }
  return [...members].map(([family, names]) =>
    names.length > 1 ? `${family} (${names.length} tools)` : String(names[0]),
  )
}

/** The tools as the model gets them. */
export function offeredTools(tools: SizedTool[], ours: Tool[]): Tool[] {
  const whole = [...tools.flatMap(({ tool }) => tool ?? []), ...ours]
  const deferred = tools.filter(isDeferred)
  if (!deferred.length) return whole
  const at = (level: SizedTool['level']): SizedTool[] =>
    deferred.filter((tool) => tool.level === level)
  const names = [...at('named').map(({ name }) => name), ...families(at('grouped'))]
  const lines = [HEAD, ...at('listed').map(lineFor), names.join(', ')]
  return [...whole, loader(loaderName(tools), lines.filter(Boolean).join('\n'))]
}
