/** What OpenCode's tools do, and how it writes their output and its own messages. */
import type { FileUse, HostForms, UserText } from '../../profile.ts'
import {
  fileUses,
  howToRead,
  inputFor,
  instructionFilesBy,
  searchFor,
  transcriptReader,
} from '../common-forms.ts'

const KINDS: [RegExp, UserText][] = [
  [/^<system-reminder>\s*The user sent/, 'words'],
  [/^\s*<system-(?:reminder|update)>|^Instructions from: /, 'instructions'],
  [/^<conversation-checkpoint>/, 'summary'],
  [/^<skill_content/, 'skill'],
  [/^<(?:task id|subagent sessionID|shell id)="/, 'report'],
  [
    /^(?:The previous response was interrupted|Your last response hit the output token limit)/,
    'report',
  ],
  [
    /^(?:Called the Read tool with|<path>|<file name="|Attached (?:image|media).* from tool result|The following shell command was executed by the user)/,
    'attachment',
  ],
]

const PATCHED_FILE = /^\*\*\* (Add|Update) File: (.+)\n((?:(?!\*\*\* \w+ File: ).*\n)*)/gm

const linesMarked = (hunk: string, mark: string): string =>
  hunk
    .split('\n')
    .flatMap((line) => (line[0] === mark || line[0] === ' ' ? line.slice(1) : []))
    .join('\n')

function patchedFiles(patch: string): FileUse[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, verb, path = '', body = '']) => {
    if (verb === 'Add') return { path, action: 'write', text: linesMarked(body, '+') }
    const replacements = body
      .split(/^@@.*\n/m)
      .filter(Boolean)
      .map((hunk) => ({ from: linesMarked(hunk, '-'), to: linesMarked(hunk, '+') }))
    return { path, action: 'edit', replacements }
  })
}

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
    patch: 'edit',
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
    'shell',
    'execute',
    'read',
    'edit',
    'multiedit',
    'write',
    'apply_patch',
    'patch',
    'glob',
    'grep',
    'list',
    'skill',
  ]),
  fileUses: (role, input) =>
    role === 'edit' && typeof input.patchText === 'string'
      ? patchedFiles(input.patchText)
      : fileUses(role, input),
  inputFor,
  howToRead,
  searchFor,
  workingFolder: (text) => /^<env>\n(?:.*\n)*? *Working directory: (.+)/m.exec(text)?.[1],
  // Version 1 gives an error as a bare sentence, and version 2 as JSON.
  refusal:
    /^(?:Error: |\{"error":\{"type":"[\w.]+","message":")?The user (?:rejected|declined|dismissed|has specified a rule)|^\{"error":\{"type":"permission\.rejected"/,
  failure:
    /^(?:Error\b|\{"error":|Could not find |Found multiple matches|File .*not found|No changes to apply|You must read |The \S+ tool was called with invalid|\S*patch verification failed)|\nExited with code [1-9]\d*\s*$/,
  wrapping:
    /<(path|type)>.*?<\/\1>|<\/?content>|^Read file .*, lines .*|^\{"error":\{"type":|\},"content":\[\]\}$/g,
  planFile: /opencode[\\/]plans?[\\/][^\\/]+\.md$/,
  attachedFile: /^<(?:path>|file name=")(.*?)(?:<\/path>|">)/,
  embedded: /(^<system-update>\n[^<]*<\/system-update>|^<file name="[^\n]*">\n.*?\n<\/file>)/ms,
  skillBody: /^<skill_content .*?>(.*?)^Base directory for this skill/ms,
  skillList:
    /Skills provide specialized instructions(?:[^<]|<skill_content>){0,500}<available_skills>(.*?)<\/available_skills>/s,
  instructionsInSystem:
    /^Instructions from: .*?(?=Skills provide specialized instructions|^Today's date: |(?!.))/ms,
  instructionFiles: instructionFilesBy(
    /^(?:(?:The instructions changed|New instructions apply from):\n)?Instructions from: (?<path>.+)$|^The instructions from (?<other>.+) (?:no longer apply\.|(?<diff>changed\. Here's the diff:))$/gm,
    /^(?:<\/system-|Today's date|Skills provide specialized instructions)/m,
  ),
  instructionsInOutput: /\n\n?<system-reminder>\nInstructions from: .*<\/system-reminder>\s*$/s,
  transcript: TRANSCRIPT,
  readTranscript: transcriptReader((entry) => {
    const [, name = '', input = ''] = /^([^(]*)\((.*)\)\s*$/s.exec(entry) ?? []
    return [{ name, arguments: input }]
  }),
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
}
