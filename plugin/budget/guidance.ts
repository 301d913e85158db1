/** A small window mostly serves a small model. It picks better among few tools, and needs telling what to do next. */
import type { HostProfile } from '../profile.ts'
import type { Tool } from '../protocol/chat.ts'
import type { History } from './history/history.ts'
import { type Item, isResult } from './history/items.ts'

/** Longer words are not repeated, since a part of them could mislead. */
const LONGEST_TASK = 300

export const isSmall = (window: number): boolean => window < 8192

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

function adviceAfter(result: Item): string | undefined {
  const role = result.call?.role
  if (result.verdict !== 'failed') {
    return result.kind === 'skill' ? 'Now do what these instructions say.' : undefined
  }
  if (role === 'edit') return 'Call it again, with the old text copied exactly from the file.'
  return role === 'read' || role === 'skill'
    ? 'Try again with the names in the task, or with another tool.'
    : undefined
}

/** For the end of a request: `note`, or else advice on the last result, and the task once more. */
export function guidanceFor(
  { items, current }: History,
  note: string | undefined,
): string | undefined {
  const last = items.at(-1)
  // After a refusal, only the user may say what comes next.
  if (!last || !isResult(last) || last.worth === 'user') return note
  const advice = adviceAfter(last)
  const lead = note ?? (advice && `[${advice}]`)
  const task = [...current]
    .map(({ text }) => text)
    .join(' ')
    .trim()
  return lead && task && task.length <= LONGEST_TASK ? `${lead}\n[The user's task: ${task}]` : lead
}
