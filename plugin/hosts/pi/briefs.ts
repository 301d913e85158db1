/** Our own short versions of pi's stock prompt and built-in tools. */
import type { Brief } from '../../profile.ts'
import {
  FILE_PATH,
  FILE_TEXT,
  HOW_TO_WORK,
  SHELL_USES,
  USES,
  WHOLE_COMMAND,
} from '../common-briefs.ts'

const shell = (name: string): Brief => ({
  use: USES.shell,
  text: `Run a ${name} command: ${SHELL_USES}.`,
  parameters: { command: WHOLE_COMMAND, timeout: 'Seconds.' },
})

export const BRIEFS: Record<string, Brief> = {
  bash: shell('bash'),
  powershell: shell('PowerShell'),
  read: {
    use: USES.read,
    text: 'Read a text file or an image, to see or answer what is in it.',
    parameters: { path: FILE_PATH, offset: 'First line, from 1.', limit: 'Number of lines.' },
  },
  edit: {
    text: 'Replace exact text in one file. Keep each oldText short; it must match once in the file as it is now, and overlap no other.',
    parameters: { path: FILE_PATH, edits: '', oldText: '', newText: '' },
  },
  write: {
    use: USES.write,
    text: 'Create a file, or overwrite all of one. Use it only for new files and whole rewrites.',
    parameters: { path: FILE_PATH, content: FILE_TEXT },
  },
  grep: {
    use: USES.grep,
    text: 'Search inside files with a regex.',
    parameters: {
      pattern: '',
      path: 'Folder or file.',
      glob: 'Such as *.ts.',
      ignoreCase: '',
      literal: 'The pattern is plain text.',
      context: 'Lines around each match.',
      limit: '',
    },
  },
  find: {
    text: 'Find files by name, such as **/*.ts.',
    parameters: { pattern: '', path: 'Folder to search.', limit: '' },
  },
  ls: { text: 'List a folder.', parameters: { path: '', limit: '' } },
}

export function briefPrompt(tools: ReadonlySet<string>): string {
  return [
    `You are a coding assistant in pi. ${HOW_TO_WORK}`,
    tools.has('read') && 'Use read, not the shell, to look at files.',
    tools.has('edit') && 'Change a file with edit, with all its changes in one call.',
    "Read pi's own documentation only when the user asks about pi, and then before you change pi.",
  ]
    .filter(Boolean)
    .join('\n')
}
