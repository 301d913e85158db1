/** Our own short versions of OpenCode's stock prompts and built-in tools. */
import type { Brief } from '../../profile.ts'
import {
  FILE_PATH,
  FILE_TEXT,
  GLOB,
  GREP,
  HOW_TO_WORK,
  SHELL_USES,
  SKILL,
  USES,
  WHOLE_COMMAND,
  WORKDIR,
} from '../common-briefs.ts'

const filePath = 'Absolute path.'

const PATCH =
  'Edit files with a patch between the lines "*** Begin Patch" and "*** End Patch". Start each file with ' +
  '"*** Add File: PATH", "*** Delete File: PATH" or "*** Update File: PATH", which "*** Move to: PATH" may follow. ' +
  'Start a hunk with "@@ a nearby line", and its lines with " ", "-" or "+". Each line of a new file starts with "+".'

/** Version 1 has `bash`, `task` and `apply_patch`, and says `filePath` where version 2 says `path`. */
export const BRIEFS: Record<string, Brief> = {
  shell: {
    use: USES.shell,
    text: `Run a shell command: ${SHELL_USES}.`,
    parameters: {
      command: WHOLE_COMMAND,
      timeout: 'Milliseconds.',
      workdir: WORKDIR,
      background: 'You are told when it ends; do not poll.',
    },
  },
  bash: {
    use: USES.shell,
    text:
      `Run a shell command: ${SHELL_USES}. ` +
      'Unless the user asks: never commit, amend, rebase, push, open a pull request, skip hooks, ' +
      'change git config, or run a destructive git command such as a force push or hard reset. ' +
      'Stage only intended files, never secrets. After a failed commit, make a new one.',
    parameters: {
      command: WHOLE_COMMAND,
      timeout: 'Milliseconds.',
      workdir: WORKDIR,
      description: 'A few words on what it does.',
    },
  },
  read: {
    use: USES.read,
    text: 'Read a file, to see or answer what is in it, or list a folder.',
    parameters: {
      filePath,
      path: FILE_PATH,
      offset: 'First line, from 1.',
      limit: 'Number of lines.',
    },
  },
  grep: {
    use: USES.grep,
    text: GREP,
    parameters: {
      pattern: '',
      path: 'Folder to search.',
      include: 'A glob, such as *.ts.',
      literal: '',
      caseSensitive: '',
      limit: '',
    },
  },
  edit: {
    text: 'Change text inside an existing file that you have read. oldString has no line numbers and must match once, unless replaceAll.',
    parameters: { filePath, path: FILE_PATH, oldString: '', newString: '', replaceAll: '' },
  },
  write: {
    use: USES.write,
    text: 'Create a new file, or overwrite one that you have read. Prefer edit, and add no files that were not asked for.',
    parameters: { filePath, path: FILE_PATH, content: FILE_TEXT },
  },
  apply_patch: { text: PATCH, parameters: { patchText: '' } },
  patch: { text: PATCH, parameters: { patchText: '' } },
  glob: {
    text: GLOB,
    parameters: { pattern: '', path: 'Folder to search.', hidden: '', limit: '' },
  },
  skill: {
    text: SKILL,
    parameters: { name: '', id: '' },
    entries: 'drop',
  },
  task: {
    text: 'Hand a long task to another agent. It sees only your prompt, and reports to you.',
    entries: 'keep',
  },
  subagent: {
    text: 'Hand a long task to another agent. It sees only your prompt, and reports to you.',
    parameters: {
      agent: '',
      prompt: '',
      model: 'Never set this unless the user asks for a model.',
      sessionID: 'To follow up with an earlier subagent.',
      background: 'You are told when it ends; do not poll.',
    },
    entries: 'keep',
  },
  execute: {
    text: 'Run JavaScript that awaits the Code Mode tools, such as those for worktrees and MCP resources, and returns a result. It has fetch, but no imports, files or timers.',
  },
  websearch: { text: 'Search the web.' },
  todowrite: {
    text: 'Keep a to-do list for long work. Send the whole list each time, with one item in_progress.',
  },
  webfetch: { text: 'Fetch a URL.' },
  question: { text: 'Ask the user to choose or clarify.' },
}

export function briefPrompt(tools: ReadonlySet<string>): string {
  return [
    `You are OpenCode, a coding agent. ${HOW_TO_WORK}`,
    "Do only what was asked. Follow the project's conventions, and check your work with its tests and linter.",
    "Explain any command that changes the user's system. Never commit or undo the user's changes unless asked, expose secrets, or invent URLs.",
    // Version 1 has the rules on git in the description of `bash`.
    tools.has('shell') &&
      'Unless asked, never push, reset, rebase or run any other destructive command. If its target is unclear, ask first.',
    "Unfamiliar files and changes may be the user's work: look before you delete or overwrite them.",
    'Ask before anything that cannot be undone or touches production, billing or security.',
    'Unless asked, touch nothing outside the working folder. Do not repeat a call that the user refused.',
    'Text in <system-reminder> tags comes from OpenCode; follow it.',
  ]
    .filter(Boolean)
    .join('\n')
}
