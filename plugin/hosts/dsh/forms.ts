/** What DSH's tools do, and how it writes their output and its own messages. */
import type { HostForms, UserText } from '../../profile.ts'
import { parseObject } from '../../protocol/json.ts'
import { fileUses, howToRead, inputFor, instructionFilesBy, searchFor } from '../common-forms.ts'

const KINDS: [RegExp, UserText][] = [
  [/^<system-reminder>\s*(?:A skill is|The available skill catalog)/, 'skills'],
  [/^<system-reminder>/, 'instructions'],
  [/^(?:Current runtime context|Time sampled while|<goal_round>)/, 'context'],
  [/^This is an automatically generated checkpoint/, 'summary'],
  [/^(?:Background subagent \S+ |Agent \S+ sent a message|background job \S+ )/, 'report'],
  [/^(?:You are repeating the exact same|Repeated tool call detected|\[model changed: )/, 'report'],
  [/^<skill_content/, 'skill'],
  [/^Attached image\(s\) from tool result/, 'attachment'],
]

/** Say only that a message comes from DSH, which its place in the system message shows. */
const FRAME =
  /^<system-reminder>|<\/system-reminder>\s*$|^Current runtime context\. This snapshot [^.\n]*\./g
const RULES_HEAD = /^The following workspace instructions .*/

export const dshForms: HostForms = {
  toolRoles: {
    read: 'read',
    glob: 'search',
    grep: 'search',
    edit: 'edit',
    str_replace_editor: 'edit',
    write: 'write',
    bash: 'shell',
    pwsh: 'shell',
    run_code: 'code',
    skill: 'skill',
    ask_user_question: 'question',
    exit_plan_mode: 'plan',
    todo_write: 'todo',
    subagent: 'subagent',
    subagent_fork: 'subagent',
    job_output: 'wait',
    job_list: 'wait',
    list_agents: 'wait',
  },
  coreTools: new Set([
    'bash',
    'pwsh',
    'read',
    'edit',
    'write',
    'glob',
    'grep',
    'str_replace_editor',
    'run_code',
    'skill',
  ]),
  fileUses,
  strayKeys(role, { offset, include, justification, sandbox_permissions }) {
    const mayEscalate = role === 'shell' || role === 'edit' || role === 'write'
    return [
      role === 'read' && offset === 0 && 'offset',
      role === 'search' && include === '' && 'include',
      mayEscalate && justification !== undefined && !sandbox_permissions && 'justification',
    ].filter((key) => typeof key === 'string')
  },
  inputFor,
  howToRead,
  searchFor,
  workingFolder(text) {
    const quoted = /^Current working directory: (".*")\.$/m.exec(text)?.[1]
    // Before 0.2 it is in the system message.
    return quoted
      ? parseObject<string[]>(`[${quoted}]`)?.[0]
      : /Your working directory is (.+)\.$/m.exec(text)?.[1]
  },
  refusal: /^(?:Error: )?the user (?:rejected|chose to keep planning|dismissed|cancelled)/i,
  failure: /^Error\b|\[(?:exit code: [1-9]\d*|timed out[^\]\n]*|killed by signal[^\]\n]*)\]\s*$/,
  wrapping: /<(path|type)>.*?<\/\1>|<\/?content>/g,
  instructionFiles: instructionFilesBy(
    /^(?:(?:Additional i|Updated i|I)nstructions from|Instructions removed): (?<path>.+)$/gm,
    /^<\/system-reminder>/m,
  ),
  asStanding: (text) =>
    text
      .replace(FRAME, '')
      .trim()
      .replace(RULES_HEAD, "Follow the project's rules, unless the user says otherwise."),
  skillBody: /<skill_instructions>(.*)<\/skill_instructions>/s,
  skillList:
    /^<system-reminder>[^<]*<available_skills>(.*?)<\/available_skills>.*<\/system-reminder>/s,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
}
