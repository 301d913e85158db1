/** Takes over from dsh-ollama-call-id-auto, which edits four lines of the adapter and keeps a backup beside it. */
import { existsSync } from 'node:fs'
import type { Program } from 'acorn'
import { GuardError } from '../errors.ts'
import { library } from '../libraries.ts'
import { isNamed, reinstall } from './anchors.ts'
import { readText } from './files.ts'

export const EARLIER_TOOL = 'dsh-ollama-call-id-auto'
export const REMOVE_EARLIER_TOOL =
  "Remove that plugin with the host's plugin manager, or it will edit the file again."

const ITS_VARIABLE = 'toolCallIdPrefix'
const ITS_LINES = new RegExp(`${ITS_VARIABLE}|normalizeToolCallId`)
const MOST_CHANGED_LINES = 30

export function hasEarlierEdits(program: Program): boolean {
  let found = false
  library('acorn-walk').simple(program, {
    VariableDeclarator({ id }) {
      found ||= isNamed(id, ITS_VARIABLE)
    },
  })
  return found
}

/** Its PowerShell form may save the file with other line ends and another encoding. */
const comparableLines = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.replace(/[^!-~]|\?/g, ''))
    .filter(Boolean)

/** True if the tool's own edits are all that sets `edited` apart. Its backup may be left from an older pi-ai. */
function isSourceOf(backup: string, edited: string): boolean {
  const changes = library('diff').diffArrays(comparableLines(backup), comparableLines(edited), {
    maxEditLength: MOST_CHANGED_LINES,
  })
  const isItsEdit = (change?: { added: boolean; value: string[] }): boolean =>
    Boolean(
      change?.added && change.value.every((line) => line.startsWith('//') || ITS_LINES.test(line)),
    )
  return Boolean(
    changes?.every((change, i) =>
      change.added ? isItsEdit(change) : !change.removed || isItsEdit(changes[i + 1]),
    ),
  )
}

/** The adapter as it was before that tool edited it. */
export function textBeforeEarlierTool(file: string, edited: string): string {
  const backupFile = `${file}.dsh-call-id.bak`
  const backup = existsSync(backupFile) ? readText(backupFile) : undefined
  if (backup !== undefined && !backup.includes(ITS_VARIABLE) && isSourceOf(backup, edited))
    return backup
  throw new GuardError(
    `${EARLIER_TOOL} has edited the adapter, and its backup ${backup === undefined ? 'is missing' : 'is of another file'}.`,
    `${REMOVE_EARLIER_TOOL} ${reinstall()}`,
  )
}
