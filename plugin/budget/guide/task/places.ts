/** Reads which file the user wants moved, copied, deleted or created. */
import { posix } from 'node:path'
import { cue, FILE, FOLDER, MARK, NAME, type Phrase, type Places, QUOTE } from './phrase.ts'
import { textToWrite } from './text.ts'

const THE_FILE = String.raw`(?:(?:(?:the|my|our|that) (?:(?!in |from |of |to )\w+ ){0,2})?${FILE}(?!['’]s)|(?:it|th(?:e|is|at) file|this|that)\b(?= (?:to|in|into|under|as|over|up|back|there)\b| ${MARK}|[.!]?$))`
/** The file is the verb's object, so moving or renaming something inside it is no move. */
const MOVES = cue(
  String.raw`\b(?:move|mv|rename|relocate|copy|cp|duplicate|clone|put|place|call|name|save|back(?: up)?|archive):? ${THE_FILE}`,
  `${FILE} should (?:really )?be ${NAME}`,
  String.raw`\b(?:copy|backup|duplicate|name|extension) of ${THE_FILE}`,
  String.raw`(?:${FILE}|\bit) (?:really )?(?:belongs|live|(?:should|needs to|ought to|has to|must) (?:really )?(?:live|go|move|be (?:called|named|renamed|moved|copied|in|under)))\b`,
  `^(?!.*把(?! ?(?:${FILE}|它|这个文件|文件|名字)))(?!.*${FILE} ?(?:文件)?(?:[里中内]|的(?!文件名|名字|后缀|扩展名|副本|备份))).*(?:复制|拷|备份|另存|副本|移[动到至入进]|挪|搬|放[到进]|重命名|[改更]个?名|后缀|扩展名|文件名|名字)`,
)
const COPIES =
  /\b(?:copy|copied|cp|duplicate|clone|save|back ?(?:it )?up|back \S up)\b|复制|拷|备份|另存|副本/i
const WORD = String.raw`(?!(?:the|a|new|same|this|that|its|wrong|right|root|top|current|project)\b)([\w-]+)`
const FOLDER_BY_WORD = String.raw`\b(?:folder|directory) (?:called|named) ${WORD}|\b${WORD} (?:sub)?(?:folder|directory|dir)\b|(?<![\w-])([\w-]+) ?(?:目录|文件夹)`
const FROM_TO = cue(`${FILE} (?:to|as|->) ${NAME}|${FILE} ?(?:重命名|改名)[为成] ?${NAME}`)
const EXTENSION = /\bextension\b|后缀|扩展名/i
const TO_ROOT = /\b(?:to|into) the (?:\w+ )?(?:root|top)|[到至回](?:项目)?根目录/i

const DELETES = new RegExp(
  String.raw`(?:\b(?:delete|remove|rm) (?:the file )?|删[除掉](?:文件)? ?)${FILE}(?: please| for me)?(?:$|[,.?，。])|(?:${FILE} ?|文件)删[掉除了]吧?(?:$|[，。])`,
  'iu',
)
const CREATES = cue(
  String.raw`\b(?:create|make|write|add|needs?|want|start) (?:me )?(?:an? |the )?(?:new |empty )?(?:file\b|${NAME})`,
  String.raw`\bnew file\b|新文件|(?:建|写)一?个?(?:文件| ?${NAME})`,
)
const WRITES =
  /\b(?:create|make|write|add|save|put|needs?|wants?|new|drop|set up)\b|建|存|写|加|生成|放/i
const IS_EMPTY = cue(`an? (?:empty|blank) (?:file|${NAME})`, '空的?文件|个空')
const BARE_NAME =
  /\b(?:[A-Z][a-z]+file\b|[A-Z]{4,}(?= file| ?文件)|(?<=(?:named|called|[Cc]reate|Add|add|名为|叫) (?:an? )?)[A-Z]{4,}\b)/

export interface Move {
  source: string
  destination: string
  isCopy: boolean
}

function foldersIn(clause: Phrase, places: Places): string[] {
  const bare = clause.all(String.raw`(?:\b(?:to|into|under|in) |[到进至] ?)([\w-]+)`)
  const all = [
    ...clause.all(FOLDER),
    ...clause.all(FOLDER_BY_WORD),
    ...bare.filter((name) => places.isFolder(name)),
  ]
  return [...new Set(all.map((folder) => posix.join(folder, '.')))]
}

/** A file's new name keeps its extension or its stem. Any other is more likely a text for the file. */
function isKin(source: string, name: string): boolean {
  const [old, wanted] = [posix.parse(source), posix.parse(name)]
  return old.ext === wanted.ext || wanted.base.includes(old.name) || old.base.includes(wanted.name)
}

/** `earlier` is the file that "it" may stand for. */
export function moveIn(clause: Phrase, places: Places, earlier?: string): Move | undefined {
  const source = clause.sole(FILE) ?? (clause.all(FILE).length ? undefined : earlier)
  const [given, another] = clause.all(NAME)
  const isExtension = source && /^\.\w+$/.test(given ?? '') && clause.says(EXTENSION)
  const name = isExtension ? posix.parse(source).name + given : given
  if (!source || another || !clause.says(MOVES)) return undefined
  if (name && !isKin(source, name) && !clause.says(FROM_TO)) return undefined
  const home = posix.dirname(source)
  const [named, second] = foldersIn(clause, places).filter((folder) => folder !== home)
  const folder = named ?? (clause.says(TO_ROOT) ? '.' : home)
  const destination = name?.includes('/')
    ? name
    : posix.join(folder, name ?? posix.basename(source))
  const isPlain = name?.includes('/') || !second
  return isPlain && !places.isFile(destination)
    ? { source, destination, isCopy: clause.says(COPIES) }
    : undefined
}

export const fileToDelete = (clause: Phrase): string | undefined =>
  clause.says(DELETES) ? clause.sole(MARK) : undefined

/** The text is missing unless the user gives all of it. */
export function newFileIn(
  clause: Phrase,
  places: Places,
): { path: string; text?: string } | undefined {
  const { text, rest = clause } = textToWrite(clause) ?? {}
  const name = rest.sole(NAME) ?? BARE_NAME.exec(rest.marked)?.[0]
  const isOrdered = text ? rest.says(WRITES) && !rest.all(FILE).length : false
  const isInFile = rest.says(cue(String.raw`\bin ${FILE}`))
  if (!name || isInFile || !(isOrdered || rest.says(CREATES))) return undefined
  const [folder = '.', another] = name.includes('/') ? [] : foldersIn(rest, places)
  const path = posix.join(folder, name)
  if (another || places.isFile(path)) return undefined
  if (!text && rest.says(IS_EMPTY)) return { path, text: '' }
  return { path, text: !text || rest.all(QUOTE).length ? undefined : `${text}\n` }
}
