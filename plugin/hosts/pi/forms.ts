/** What pi's tools do, and how it writes their output and its own messages. */
import type { HostForms, UserText } from '../../profile.ts'

/** A skill or file that the user names comes in one message with their words, which then count for all of it. */
const KINDS: [RegExp, UserText][] = [
  [/^<skill name=".*<\/skill>$/s, 'skill'],
  [/^Attached image\(s\) from tool result/, 'attachment'],
]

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
  skillList:
    /The following skills provide specialized instructions[^<]{0,300}<available_skills>(.*?)<\/available_skills>/s,
  instructionsInSystem: /^<project_context>\n.*\n<\/project_context>$/ms,
  transcript: TRANSCRIPT,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
}
