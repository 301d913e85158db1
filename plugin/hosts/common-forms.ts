/** The forms that the hosts have in common, apart from their spelling. */
import type {
  FileCall,
  FileUse,
  HostForms,
  InstructionFile,
  Replacement,
  ToolRole,
} from '../profile.ts'
import type { Message, Schema } from '../protocol/chat.ts'
import { isJsonObject, type JsonObject } from '../protocol/json.ts'

const PATH_KEYS = ['file_path', 'filePath', 'path']
const CONTENT_KEYS = ['content', 'file_text']
const OLD_KEYS = ['old_string', 'oldString', 'oldText', 'old_str']
const NEW_KEYS = ['new_string', 'newString', 'newText', 'new_str']

const textUnder = (input: JsonObject, keys: string[]): string | undefined =>
  keys.map((key) => input[key]).find((value) => typeof value === 'string')

function replacementsIn(input: JsonObject): Replacement[] {
  const edits = Array.isArray(input.edits) ? input.edits.filter(isJsonObject) : [input]
  return edits.map((edit) => ({
    from: textUnder(edit, OLD_KEYS) ?? '',
    to: textUnder(edit, NEW_KEYS) ?? '',
  }))
}

/** DSH's `str_replace_editor` has the role of an edit, but also views and creates files. */
export function fileUses(role: ToolRole | undefined, input: JsonObject): FileUse[] {
  const path = textUnder(input, PATH_KEYS)
  if (!path || (role !== 'read' && role !== 'write' && role !== 'edit')) return []
  if (role === 'read' || input.command === 'view') {
    const firstLine = Math.max(1, Number(input.offset) || 1)
    const isPartial = firstLine > 1 || Boolean(input.limit ?? input.view_range)
    return [{ path, action: 'read', firstLine, isPartial }]
  }
  if (role === 'write' || input.command === 'create')
    return [{ path, action: 'write', text: textUnder(input, CONTENT_KEYS) ?? '' }]
  return [{ path, action: 'edit', replacements: replacementsIn(input) }]
}

/** Nothing if the schema lacks a key for one of the values. */
function keyed(schema: Schema, values: [string[], unknown][]): JsonObject | undefined {
  const entries = values
    .filter(([, value]) => value !== undefined)
    .map(([keys, value]) => [keys.find((key) => schema.properties?.[key]), value])
  return entries.every(([key]) => key) ? Object.fromEntries(entries) : undefined
}

export function inputFor({ path, text, edit }: FileCall, schema: Schema): JsonObject | undefined {
  const replacement: [string[], unknown][] = [
    [OLD_KEYS, edit?.from],
    [NEW_KEYS, edit?.to],
  ]
  const each = schema.properties?.edits?.items
  const edits: typeof replacement =
    edit && isJsonObject(each) ? [[['edits'], [keyed(each, replacement)]]] : replacement
  // A tool that also takes a command does several things.
  if (schema.properties?.command) return undefined
  return keyed(schema, [[PATH_KEYS, path], [CONTENT_KEYS, text], ...edits])
}

export const howToRead = (firstLine: number, count: number): string =>
  `call read with offset=${firstLine} and limit=${count}`

export const searchFor: HostForms['searchFor'] = (name, tools) => {
  // Each of these stands for itself in a regex and between quotes.
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_ ./:-]*$/u.test(name)) return undefined
  if (tools.includes('grep')) return { tool: 'grep', input: { pattern: name } }
  const command = `grep -rlI --exclude-dir=node_modules ${name.includes(' ') ? `'${name}'` : name} .`
  return tools.includes('bash') ? { tool: 'bash', input: { command } } : undefined
}

/** A file's section runs from its heading, whose groups are `path` or `other`, and `diff`, to the next or to `end`. */
export function instructionFilesBy(
  heading: RegExp,
  end: RegExp,
): (text: string) => InstructionFile[] {
  return (text) =>
    [...text.matchAll(heading)].map(({ index, groups = {} }, nth, all) => ({
      path: groups.path ?? groups.other ?? '',
      section: text.slice(index, all[nth + 1]?.index).split(end)[0] ?? '',
      isDiff: groups.diff !== undefined,
    }))
}

const SPEAKER =
  /(?:^|\n\n?)\[(User|Assistant(?: reasoning| thinking| tool calls?)?|Tool (?:result|error))\]: /

/** Reads entries of the form `[Speaker]: text` back into the messages that they stand for. */
export function transcriptReader(
  callsIn: (entry: string) => { name: string; arguments: string }[],
): (transcript: string) => Message[] {
  return (transcript) => {
    const [opening = '', ...entries] = transcript.split(SPEAKER)
    const messages: Message[] = opening ? [{ role: 'user', content: opening }] : []
    let unanswered: string[] = []
    for (let at = 0; at < entries.length; at += 2) {
      const [speaker = '', content = ''] = entries.slice(at, at + 2)
      if (speaker === 'User' || speaker === 'Assistant') {
        messages.push({ role: speaker.toLowerCase(), content })
      } else if (speaker.startsWith('Assistant tool')) {
        const calls = callsIn(content).map((call, nth) => ({ id: `${at}.${nth}`, function: call }))
        const last = messages.at(-1)
        if (last?.role === 'assistant' && !last.tool_calls) last.tool_calls = calls
        else messages.push({ role: 'assistant', content: '', tool_calls: calls })
        unanswered = calls.map(({ id }) => id)
      } else if (speaker.startsWith('Tool')) {
        const mark = speaker === 'Tool error' ? 'Error: ' : ''
        messages.push({ role: 'tool', tool_call_id: unanswered.shift(), content: mark + content })
      }
    }
    return messages
  }
}
