/** Stops a call that rests on something that the request hid, and notes what the next request must show. */
import { roleOf } from '../profile.ts'
import type { JsonObject } from '../protocol/json.ts'
import type { Draft } from './draft.ts'
import { type Change, isBlind, isSameFile, recallFile } from './history/files.ts'
import type { Item } from './history/items.ts'
import type { Wanted } from './memory.ts'
import { lineFor, loaderName } from './preamble/deferred.ts'
import { isPinned } from './preamble/pins.ts'
import { isDeferred, type SizedTool } from './preamble/tools.ts'

const MOST_DESCRIBED = 12
const MOST_NAMED = 60

/** A tool that was asked for after the last message and is still deferred has no room. */
const hadNoRoom = ({ name }: SizedTool, { history }: Draft): boolean =>
  history.items.at(-1)?.loads?.includes(name) ?? false

/** Nothing, if no tool goes by that name. */
function answerLoad(asked: string, draft: Draft, wanted: Wanted): string | undefined {
  const { tools } = draft.shape
  const tool = tools.find(({ name }) => name.toLowerCase() === asked.toLowerCase())
  if (tool && isDeferred(tool) && hadNoRoom(tool, draft))
    return `There is no room for ${tool.name} in the context window. Do without it, or tell the user.`
  if (tool) {
    wanted.tools.push(tool.name)
    return `${tool.name} is among your tools now. Call it.`
  }
  const family = tools.filter((each) => isDeferred(each) && isPinned(each.name, [asked]))
  if (!family.length) return undefined
  const list =
    family.length <= MOST_DESCRIBED
      ? family.map(lineFor).join('\n')
      : family
          .slice(0, MOST_NAMED)
          .map(({ name }) => name)
          .join(', ')
  return `Load one of these by its full name:\n${list}`
}

const advice = ({ action }: Change): string =>
  action === 'write'
    ? 'If lines of it are missing there, edit it and do not overwrite it. Otherwise make the call again, keeping what should stay.'
    : 'Check your change against it, then make the call again.'

export function objectTo(
  name: string,
  input: JsonObject,
  draft: Draft,
  wanted: Wanted,
): string | undefined {
  const { shape, history, profile } = draft
  if (name === loaderName(shape.tools) && shape.tools.some(isDeferred))
    return answerLoad(String(input.name ?? '').trim(), draft, wanted)

  const tool = shape.tools.find((each) => each.name === name)
  if (tool && isDeferred(tool) && !hadNoRoom(tool, draft)) {
    wanted.tools.push(name)
    return `You had not seen the definition of ${name}, so the call did not run. It is among your tools now. Check its parameters, then call it again.`
  }

  const blind = (profile.fileUses?.(roleOf(profile, name), input) ?? [])
    .filter((use) => use.action !== 'read')
    .filter((change) => isBlind(history.items, change))
  const [first] = blind
  if (!first) return undefined
  wanted.changes.push(...blind)
  const paths = blind.map(({ path }) => path).join(', ')
  return `You could no longer see the text of ${paths}, so the call did not run. The text is shown above now. ${advice(first)}`
}

/** Adds what the objections promised to the end of the conversation. */
export function showWanted(items: Item[], { tools, changes }: Wanted): void {
  const loads = [...(items.at(-1)?.loads ?? []), ...tools]
  for (const [index, change] of changes.entries()) {
    if (changes.findIndex(({ path }) => isSameFile(path, change.path)) === index)
      recallFile(items, change)
  }
  const last = items.at(-1)
  if (last && loads.length) last.loads = loads
}
