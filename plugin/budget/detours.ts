/** Stands another call in for one in which a small model has guessed what it could have looked up. */
import { type HostProfile, roleOf } from '../profile.ts'
import { textOf } from '../protocol/chat.ts'
import type { JsonObject } from '../protocol/json.ts'
import type { Draft } from './draft.ts'
import { baseName, isSameFile } from './history/files.ts'
import type { Item } from './history/items.ts'

export interface Detour {
  tool: string
  input: JsonObject
  /** For the request that follows it. */
  note?: string
}

/** A relative path whose last part has an extension. Chinese prose may touch it, so only a name after a slash may be Chinese. */
const NAMED_PATH =
  /(?<![\w./\\:~-])(?:[\w.-]+\/(?:[\p{L}\p{N}_.-]+\/)*[\p{L}\p{N}_-]*|[\w-]*)(?:\.\w+)+/gu

const ABSOLUTE_PATH = /(?<![\w./<:~-])\/[\p{L}\p{N}_./-]*[\p{L}\p{N}]/gu

/** The path that the user gave, if the model has put that file in a folder that nothing has named. */
function pathOfUser(path: string, { history, request }: Draft): string | undefined {
  const named = new Set([...history.current].flatMap(({ text }) => text.match(NAMED_PATH) ?? []))
  const [meant, another] = [...named].filter((each) => baseName(each) === baseName(path))
  if (!meant || another || !path.startsWith('/')) return undefined
  const known = request.messages
    .filter(({ role }) => role !== 'assistant')
    .flatMap((message) => textOf(message).match(ABSOLUTE_PATH) ?? [])
  // The working folder is among them, if the host tells it at all.
  return known.length && !known.some((folder) => path.startsWith(folder)) ? meant : undefined
}

function hasSeen(items: Item[], path: string): boolean {
  const about = items.filter(({ file, call }) =>
    [file ?? [], call?.files ?? []].flat().some((use) => isSameFile(use.path, path)),
  )
  // One read that failed may have had wrong arguments.
  return about.length > 1 || about.some(({ verdict }) => verdict !== 'failed')
}

const readerAmong = (tools: string[], profile: HostProfile): string | undefined =>
  tools.find((name) => roleOf(profile, name) === 'read')

/** Every detour is a read, so a wrong one changes nothing. */
export function detourFor(tool: string, input: JsonObject, draft: Draft): Detour | undefined {
  const { profile, history, toolNames } = draft
  const [use, other] = profile.fileUses?.(roleOf(profile, tool), input) ?? []
  const reader = readerAmong(toolNames, profile)
  const pathKey = Object.keys(input).find((key) => input[key] === use?.path && /path/i.test(key))
  if (!use || other || !reader || !pathKey || use.action === 'write') return undefined
  const path = pathOfUser(use.path, draft) ?? use.path
  if (use.action === 'read')
    return path === use.path ? undefined : { tool, input: { ...input, [pathKey]: path } }
  if (hasSeen(history.items, path)) return undefined
  return {
    tool: reader,
    input: { [pathKey]: path },
    note: `[Now call ${tool}, with the old text copied exactly from this file.]`,
  }
}
