/** What pi's tools do, and how it writes their output and its own messages. */
import type { HostForms, UserText } from '../../profile.ts'
import { fileUses, howToRead, inputFor, searchFor, transcriptReader } from '../common-forms.ts'

const KINDS: [RegExp, UserText][] = [
  [/^<skill name=".*<\/skill>$/s, 'skill'],
  [
    /^The (?:conversation history before this point was compacted|following is a summary of a branch)/,
    'summary',
  ],
  [
    /^(?:<file name=".*<\/file>$|Ran `.*?`\n(?:```|\(no output\))|Attached image\(s\) from tool result)/s,
    'attachment',
  ],
]

/** A transcript gives calls as `name(key=JSON, …); name(…)`. */
const JSON_STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`
const CALL = new RegExp(String.raw`([\w.-]+)\(([^")]*(?:${JSON_STRING}[^")]*)*)\)`, 'g')
const KEY_OR_STRING = new RegExp(String.raw`${JSON_STRING}|([\w-]+)=`, 'g')

const callsIn = (entry: string): { name: string; arguments: string }[] =>
  [...entry.matchAll(CALL)].map(([, name = '', pairs = '']) => ({
    name,
    arguments: `{${pairs.replace(KEY_OR_STRING, (text, key) => (key ? `"${key}":` : text))}}`,
  }))

/** The second form holds the first part of a turn that compaction splits. */
const TRANSCRIPT =
  /(?<=^<conversation>\n).*(?=\n<\/conversation>)|(?<=^# Conversation\n).*(?=\n\n# Instructions\n)/s

export const piForms: HostForms = {
  toolRoles: {
    read: 'read',
    grep: 'search',
    find: 'search',
    ls: 'search',
    edit: 'edit',
    write: 'write',
    bash: 'shell',
    powershell: 'shell',
    codemode: 'code',
  },
  coreTools: new Set(['read', 'grep', 'find', 'ls', 'edit', 'write', 'bash', 'powershell']),
  fileUses,
  inputFor,
  howToRead,
  searchFor,
  workingFolder: (text) => /^<cwd>\n(.+)\n<\/cwd>$/m.exec(text)?.[1],
  failure:
    /^(?:Could not (?:edit|find) |Found \d+ occurrences|No changes made|E[A-Z]+: |Offset \d+ is beyond|Validation failed|Tool \S+ not found)|(?:^|\n)Command (?:exited with code \d+|timed out.*|aborted)\s*$/,
  attachedFile: /^<file name="(.*?)">/,
  embedded: /(^<skill name="[^\n]*>\n.*?\n<\/skill>|^<file name="[^\n]*">\n.*?\n<\/file>)/ms,
  skillBody: /^---\r?\n.*?\n---(.*)/s,
  skillList:
    /The following skills provide specialized instructions[^<]{0,300}<available_skills>(.*?)<\/available_skills>/s,
  instructionsInSystem: /^<project_context>\n.*\n<\/project_context>$/ms,
  transcript: TRANSCRIPT,
  readTranscript: transcriptReader(callsIn),
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
}
