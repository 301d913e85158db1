/** How different agents spell the same parameter, without case and separators. Keys whose units may differ are left out. */
import { squashed } from './names.ts'

const words = (list: string): Set<string> => new Set(list.split(' '))

const MEANINGS = {
  file: words('path filepath file filename targetfile absolutepath relativepath'),
  folder: words('path directory dir folder dirpath directorypath'),
  workingFolder: words('workdir cwd workingdirectory workingdir directory dir'),
  content: words('content contents text filetext filecontent filecontents'),
  oldText: words('oldstring oldstr oldtext oldcontent old search find'),
  newText: words('newstring newstr newtext newcontent new replace replacement'),
  everyMatch: words('replaceall all global'),
  firstLine: words('offset startline linestart fromline'),
  lineCount: words('limit maxlines numlines linecount'),
  command: words('command cmd commandline shellcommand'),
  background: words('background runinbackground isbackground'),
  pattern: words('pattern regex regexp query searchpattern'),
  filePattern: words('pattern glob globpattern'),
  fileFilter: words('include glob filepattern includepattern'),
  query: words('query queries q searchquery searchterm'),
  url: words('url uri link'),
  skillName: words('name skill skillname'),
  skillId: words('id skill skillid skillname'),
  agent: words('agent agenttype subagenttype'),
  todos: words('todos todolist tasks'),
}

export const means = (key: string, meaning: keyof typeof MEANINGS): boolean =>
  MEANINGS[meaning].has(squashed(key))

export function areSynonyms(key: string, other: string): boolean {
  const [one, two] = [squashed(key), squashed(other)]
  return one === two || Object.values(MEANINGS).some((group) => group.has(one) && group.has(two))
}

/** The key holds part of a file, which may itself look like JSON. */
export const holdsFileText = (key: string): boolean =>
  means(key, 'content') || means(key, 'oldText') || means(key, 'newText')
