/** What OpenCode's tools do, and how it writes their output and its own messages. */
import type { HostForms, UserText } from '../../profile.ts'

const KINDS: [RegExp, UserText][] = [
  [/^<system-reminder>\s*The user sent/, 'words'],
  [/^\s*<system-reminder>/, 'instructions'],
  [
    /^(?:Called the Read tool with|<path>|Attached (?:image|media).* from tool result)/,
    'attachment',
  ],
]

const TRANSCRIPT = /(?<=<conversation>\n)\[(?:User|Assistant|Tool).*(?=\n<\/conversation>)/s

export const openCodeForms: HostForms = {
  toolRoles: {
    read: 'read',
    glob: 'search',
    grep: 'search',
    list: 'search',
    edit: 'edit',
    multiedit: 'edit',
    apply_patch: 'edit',
    write: 'write',
    bash: 'shell',
    shell: 'shell',
    execute: 'code',
    skill: 'skill',
    question: 'question',
    plan_exit: 'plan',
    todowrite: 'todo',
    task: 'subagent',
    subagent: 'subagent',
  },
  coreTools: new Set([
    'bash',
    'read',
    'edit',
    'multiedit',
    'write',
    'apply_patch',
    'glob',
    'grep',
    'list',
    'skill',
  ]),
  skillList:
    /Skills provide specialized instructions[^<]{0,120}<available_skills>(.*?)<\/available_skills>/s,
  instructionsInSystem:
    /^Instructions from: .*?(?=Skills provide specialized instructions|(?!.))/ms,
  instructionsInOutput: /\n+<system-reminder>\nInstructions from: .*<\/system-reminder>\s*$/s,
  transcript: TRANSCRIPT,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
}
