/** A small window mostly serves a small model, which picks better among few tools in a plain order. */
import type { HostProfile } from '../../profile.ts'
import type { Tool } from '../../protocol/chat.ts'

export const isSmall = (window: number): boolean => window < 8192

export const isTiny = (parameters: number | undefined): boolean =>
  parameters !== undefined && parameters < 1e9

/** The everyday tools come first, in the order of their briefs. */
export function inOrderOfUse(tools: Tool[], { briefs }: HostProfile): Tool[] {
  const everyday = Object.keys(briefs).filter((name) => briefs[name]?.use)
  const rank = (tool: Tool): number => {
    const place = everyday.indexOf(tool.function?.name ?? '')
    return place < 0 ? everyday.length : place
  }
  return tools.toSorted((a, b) => rank(a) - rank(b))
}

/** Which tool to call for what, for the end of the system message. */
export function toolGuide(offered: string[], { briefs }: HostProfile): string {
  return Object.entries(briefs)
    .flatMap(([name, { use }]) => (use && offered.includes(name) ? `To ${use}, call ${name}.` : []))
    .join(' ')
}
