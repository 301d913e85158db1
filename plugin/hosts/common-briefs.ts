/** Words that every host's short prompt and tools share. A small model picks a tool by the uses that are named. */

export const HOW_TO_WORK =
  "You work in the user's project through your tools. Do the task, then answer briefly. " +
  'Answer a general question yourself, with no tool.'

export const SHELL_USES =
  'a script, a program such as node or python, tests, a build, or rm to delete files'

export const USES = {
  shell: 'run anything',
  read: 'see a file',
  grep: 'find text in files',
  write: 'create a file',
}

export const FILE_PATH = "The file's path, with its name."
export const WHOLE_COMMAND = 'The whole command line, with its arguments.'
export const FILE_TEXT = 'The text that the file will hold.'

export const GREP = 'Find which files contain a word or regex.'
export const GLOB = 'Find files by their name, with a glob pattern.'
export const SKILL =
  'Get the instructions of a listed skill. Use it only when the task is one of those.'
export const WORKDIR = 'Use this in place of cd.'
