/** Our own short versions of pi's stock prompt and built-in tools. */
import type { Brief } from '../../profile.ts'

const shell = (name: string): Brief => ({
  text: `Run a ${name} command in the working folder. Long output is cut to its end.`,
  parameters: { command: '', timeout: 'Seconds.' },
})

export const BRIEFS: Record<string, Brief> = {
  read: {
    text: 'Read a text file or an image. A long file comes in parts; go on with offset.',
    parameters: { path: '', offset: 'First line, from 1.', limit: 'Number of lines.' },
  },
  bash: shell('bash'),
  powershell: shell('PowerShell'),
  edit: {
    text: 'Replace exact text in one file. Keep each oldText short; it must match once in the file as it is now, and overlap no other.',
    parameters: { path: '', edits: '', oldText: '', newText: '' },
  },
  write: {
    text: 'Create a file, or overwrite all of one. Use it only for new files and whole rewrites.',
    parameters: { path: '', content: '' },
  },
  grep: {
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
    'You are a coding assistant in pi. Use the tools to do the task, then answer briefly and name files by their paths.',
    tools.has('read') && 'Use read, not the shell, to look at files.',
    tools.has('edit') && 'Change a file with edit, with all its changes in one call.',
    "Read pi's own documentation only when the user asks about pi, and then before you change pi.",
  ]
    .filter(Boolean)
    .join('\n')
}
