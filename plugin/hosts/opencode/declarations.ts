/** OpenCode 2 declares the tools of `execute`, MCP tools among them, in the system prompt as TypeScript. */
import { shorten } from '../../budget/preamble/sentences.ts'

/** From the heading to the first line that belongs to no entry. */
const CATALOG = /(?<=^## Code Mode tools .*\n\n)(?:[- }].*\n?)+/m
const ENTRY_START = /^(?= {2}- tools[.[])|^(?=- )/m
const ENTRY = /^( *- tools[.[].*?)(?:: Promise<(.*)>)?(?: \/\/ ([^\n]*))?\n?$/s
const COMMENT = /\/\*\*(.*?)\*\//gs

function shortenEntry(entry: string, sentences: number): string {
  const [, call, result = '', description = ''] = ENTRY.exec(entry) ?? []
  if (!call) return entry
  const signature = call
    .replace(COMMENT, (_comment, text: string) => {
      const kept = shorten(text.replace(/^ *\* ?/gm, ''), 0)
      return kept && `/** ${kept} */`
    })
    .replace(/,\n *(?=[}\]])/g, ' ')
    .replace(/\n\s*/g, ' ')
  const shortResult = result && !result.includes('\n') ? `: Promise<${result}>` : ''
  const said = shorten(description, sentences)
  return `${signature}${shortResult}${said && ` // ${said}`}\n`
}

/**
 * Keeps every name and parameter type, the first `sentences` of each description, and any sentence that protects
 * the user. Long result types go, since the model sees the result itself.
 */
export function shortenDeclarations(system: string, sentences: number): string {
  return system.replace(CATALOG, (catalog) =>
    catalog
      .split(ENTRY_START)
      .map((entry) => shortenEntry(entry, sentences))
      .join(''),
  )
}

/** The whole section, if OpenCode's own tools are its only group. */
const OWN_CATALOG =
  /^# Code Mode\n(?:(?!#).*\n){1,8}## Code Mode tools .*\n\n- opencode \(.*\n(?:[ }].*\n)+(?![- }])/m
const WORKTREE_TIP = /(?<=^<\/env>\n)When you create a worktree .*`execute`.*\n?/m

const OWN_SKILLS =
  /^ *<skill>\s*<id>(?:opencode|report)<\/id>(?:(?!<\/skill>).)*?opencode.*?<\/skill>\n/gims

export const withoutOwnCatalog = (system: string): string | undefined =>
  OWN_CATALOG.test(system)
    ? system.replace(OWN_CATALOG, '').replace(WORKTREE_TIP, '').replace(OWN_SKILLS, '')
    : undefined
