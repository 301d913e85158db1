/** What a call would do to the project's files. */
import { roleOf } from '../../profile.ts'
import type { JsonObject } from '../../protocol/json.ts'
import { type Change, isChange } from '../history/files.ts'
import type { Scene } from './scene.ts'

/** How small models overwrite a file in a shell. */
const ECHO_TO_FILE =
  /(?:^|&&|;)\s*(?:echo|printf)\s(?<text>(?:'[^']*'|"[^"]*"|[^'">|;&])*)>\s*["']?(?<path>[^\s"'>&;|]+)/
const CHANGES_FILES =
  /(?:^|[;&|(] *|\b(?:sudo|xargs|exec) )(?:rm|mv|cp|tee|truncate|(?:sed|perl) (?:-\w+ )*-\w*i|git (?:reset|checkout|clean|restore|rm|mv))\b| -delete\b|>(?![&>]| ?\/dev\/null)/m
const LONGEST_PATH = 200

export const mayChangeFiles = (command: string): boolean => CHANGES_FILES.test(command)

export const nameOf = (path: string): string => JSON.stringify(path.slice(-LONGEST_PATH))

export function changesBy(
  tool: string,
  input: JsonObject,
  { draft: { profile } }: Scene,
): Change[] {
  const role = roleOf(profile, tool)
  if (role !== 'shell') return profile.fileUses?.(role, input).filter(isChange) ?? []
  const { path, text = '' } = ECHO_TO_FILE.exec(String(input.command))?.groups ?? {}
  return path && !input.workdir
    ? [{ path, action: 'write', text: text.replaceAll('\\n', '\n') }]
    : []
}
