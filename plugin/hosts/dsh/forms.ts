/** What DSH's tools do, and how it writes their output and its own messages. */
import type { HostForms, UserText } from '../../profile.ts'

const KINDS: [RegExp, UserText][] = [
  [/^<system-reminder>\s*(?:A skill is|The available skill catalog)/, 'skills'],
  [/^<system-reminder>/, 'instructions'],
  [/^Current runtime context/, 'context'],
  [/^<skill_content/, 'skill'],
  [/^Attached image\(s\) from tool result/, 'attachment'],
]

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
  skillList:
    /^<system-reminder>[^<]*<available_skills>(.*?)<\/available_skills>.*<\/system-reminder>/s,
  kindOf: (text) => KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'words',
}
