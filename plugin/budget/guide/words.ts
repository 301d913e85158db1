/** What the user's words name and ask for. The cues are English and Chinese; other words get no pointer. */

/** A relative path whose last part has an extension. Chinese prose may touch it, so only a name after a slash may be Chinese. */
const NAMED_PATH =
  /(?<![\w./\\:~-])(?:[\w.-]+\/(?:[\p{L}\p{N}_.-]+\/)*[\p{L}\p{N}_-]*|[\w-]*)(?:\.\w+)*\.[a-zA-Z]\w*/gu

/** A name from code: in quotes, camelCase, snake_case or capitals. */
const CODE_NAME =
  /(?<=[`"“])[^`"“”\n]{2,60}(?=[`"”])|\b(?:[A-Za-z][a-z\d]+[A-Z]\w*|[A-Za-z\d]+_\w+|[A-Z]{3,})\b/g

/** An order opens a sentence, so "never run" and "how do I run" are none. */
const order = (verbs: string): RegExp =>
  new RegExp(
    String.raw`(?:^|[.?!]\s+|[。？！\n])(?:(?:please|can you|could you|请你?|帮我)\s*)*(?:${verbs})`,
    'iu',
  )

const RUN = order(
  String.raw`(?:(?:run|execute) |(?:运行|执行|跑)(?:一下)? ?)(?:\x60(?<quoted>[^\x60\n]+)\x60|(?<bare>(?:(?:node|python3?|bash|sh) [\w./-]+\.\w+|\./[\w./-]*\w)(?=[.?!]?$|[.?!] | (?:and|to|then)\b|,| ?[，。？！])))`,
)
const CREATE = order(
  String.raw`(?:create|make|write|add) (?:an? )?(?:new )?file\b|create |新建|创建`,
)
const SEEK =
  /\b(?:wh(?:ich|at) (?:files?|modules?)|where|find|search|locate|look for)\b|哪个文件|哪些文件|哪里|在哪|搜|查找|找/i
const MOVE_VERB =
  '(?<copy>copy(?: of)?|duplicate|复制(?:一份)?|拷贝)|move|rename|name of|移动?|挪|重命名|改名|的(?:文件名|名字)'
/** The verb stands right beside the path, which is marked, or comes back to it as "it". */
const MOVES = [
  new RegExp(String.raw`(?:${MOVE_VERB})(?: the)?(?: file|文件)? ?\x60?\0`, 'iu'),
  new RegExp(String.raw`\0\x60? ?(?:文件)?(?=\p{Script=Han})(?:${MOVE_VERB})`, 'iu'),
  new RegExp(String.raw`\0[^\0]* (?:${MOVE_VERB}) it\b`, 'iu'),
]
const RUNS = /\b(?:run|with|use)\b|运行|执行|用/i
const FORBIDS = /\b(?:never|not|no|avoid|only|ask|instead|without)\b|n't|不|禁|勿|别|只/i
const LINES = /\b(?:first|top|head|start|beginning|lines? \d|\d lines?)|前|第|开头/i
const MORE_TO_DO = /\b(?:and|then|also)\b|并|然后|再/i

const ADD = /\b(?:add|append|prepend|insert)\b|加|插入|补充/i
const ALTER = /\b(?:change|fix|correct|set|update|edit|replace|instead)\b|改|修|换|更新|设/i
const APPEND =
  /\bappend\b|\b(?:add|insert) (?:\w+ ){0,2}lines?\b|\bto the (?:end|top|bottom)\b|追加|末尾|[加入]上?一行/i
const REMOVE = /\b(?:remove|delete|drop|strip|trim|extract|split)\b|删|去掉|拆/i
const REWRITE =
  /\b(?:overwrite|rewrite|regenerate|redo|clear|empty|reset|truncate|simplify|shorten|condense|translate|convert|refactor|minify|from scratch|everything|(?:whole|entire) (?:file|text|content)s?|(?:its|the) contents?|(?:only|just) (?:says?|holds?|contains?)|(?:says?|holds?|contains?) (?:only|just))\b|覆盖|重写|重新生成|清空|重置|精简|简化|缩短|翻译|转换|重构|[全整][部个](?:文件|内容)|内容(?:改|替?换)|只[保留剩]/i

/** What the user lets a file lose: nothing, some lines, or all. */
export type Licence = 'none' | 'remove' | 'rewrite'

export const pathsIn = (words: string): string[] => [...new Set(words.match(NAMED_PATH))]

const soleOf = (found: string[]): string | undefined => (found.length === 1 ? found[0] : undefined)

/** The whole command that the user orders, if its end is plain. */
export function commandToRun(words: string): string | undefined {
  const { quoted, bare } = RUN.exec(words)?.groups ?? {}
  return quoted ?? bare
}

/** A rule's one command, unless a word before it may forbid it. */
export function commandOfRule(rule: string): string | undefined {
  const [before = '', command, _after, another] = rule.split('`')
  return RUNS.test(before) && !FORBIDS.test(before) && another === undefined ? command : undefined
}

export const namesLines = (words: string): boolean => LINES.test(words)

export const pathToCreate = (words: string): string | undefined =>
  CREATE.test(words) ? soleOf(pathsIn(words)) : undefined

/** The one name whose file the user is looking for. */
export const nameToFind = (words: string): string | undefined =>
  SEEK.test(words) && !pathsIn(words).length
    ? soleOf([...new Set(words.match(CODE_NAME))])
    : undefined

export function fileToMove(words: string): { path: string; isCopy: boolean } | undefined {
  const [path] = pathsIn(words)
  const marked = path ? words.replace(path, '\0') : ''
  const found = MOVES.map((pattern) => pattern.exec(marked)).find(Boolean)
  return path && found ? { path, isCopy: Boolean(found.groups?.copy) } : undefined
}

export const hasOnePart = (words: string): boolean => !MORE_TO_DO.test(words)

export const asksForChange = (words: string): boolean =>
  [ADD, ALTER, REMOVE].some((cue) => cue.test(words)) && !(fileToMove(words) && hasOnePart(words))

export const licenceIn = (words: string): Licence =>
  REWRITE.test(words) ? 'rewrite' : REMOVE.test(words) ? 'remove' : 'none'

export const onlyAppends = (words: string): boolean => APPEND.test(words) && !ALTER.test(words)
