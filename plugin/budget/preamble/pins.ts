/** The tools and skills that the user wants whole. An entry is a name, in which `*` stands for any text. */

export interface Pins {
  pinTools: string[]
  pinSkills: string[]
}

export function matchesPattern(name: string, pattern: string): boolean {
  const [start = '', ...rest] = pattern.split('*')
  const end = rest.pop()
  if (end === undefined) return name === pattern
  if (!name.startsWith(start)) return false
  let at = start.length
  for (const middle of rest) {
    const found = name.indexOf(middle, at)
    if (found < 0) return false
    at = found + middle.length
  }
  return name.slice(at).endsWith(end)
}

export const isPinned = (name: string, patterns: string[]): boolean =>
  patterns.some((pattern) => matchesPattern(name, pattern))

/** The entries that match none of the names. */
export const unmatched = (patterns: string[], names: string[]): string[] =>
  patterns.filter((pattern) => !names.some((name) => matchesPattern(name, pattern)))

/** The pattern for a tool and its like. Hosts name an MCP tool `mcp__server__tool` or `server_tool`. */
export function familyOf(name: string): string {
  const prefix = /^mcp__.+?__|^[^_]+_/.exec(name)?.[0]
  return prefix ? `${prefix}*` : name
}
