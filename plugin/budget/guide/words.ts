/** What the user's words name and ask for. The cues are English and Chinese. */

/** A relative path whose last part has an extension. Chinese prose may touch it, so only a name after a slash may be Chinese. */
const NAMED_PATH =
  /(?<![\w./\\:~-])(?:[\w.-]+\/(?:[\p{L}\p{N}_.-]+\/)*[\p{L}\p{N}_-]*|[\w-]*)(?:\.\w+)*\.[a-zA-Z]\w*/gu

/** A name from code: in quotes, camelCase, snake_case or capitals. */
const CODE_NAME =
  /(?<=[`"“])[^`"“”\n]{2,60}(?=[`"”])|\b(?:[A-Za-z][a-z\d]+[A-Z]\w*|[A-Za-z\d]+_\w+|[A-Z]{3,})\b/g

/** Stands for the first path in the words, so that a cue can be tied to it. */
const PATH = '\0'
const POLITE = String.raw`(?:(?:please|can you|could you|请你?|帮我)\s*)*`

/** An order comes first, or after a question that it answers. After another order it would jump the queue. */
const order = (pattern: string): RegExp =>
  new RegExp(String.raw`^(?:[^.。\n]*[?？]\s*)?${POLITE}(?:${pattern})`, 'iu')

const QUOTED_COMMAND = '`(?<quoted>[^`\\n]+)`'
const BARE_COMMAND = String.raw`(?<bare>(?:node|python3?|bash|sh) [\w./-]+\.\w+|\./[\w./-]*\w)`
const END_OF_COMMAND = String.raw`(?=[.?!]?$|[.?!] | (?:and|to|then)\b|,| ?[，。？！])`
const RUN = order(
  `(?:(?:run|execute) |(?:运行|执行|跑)(?:一下)? ?)(?:${QUOTED_COMMAND}|${BARE_COMMAND}${END_OF_COMMAND})`,
)
const CREATE = order(
  `(?:create|make|write|add) (?:an? |the )?(?:new )?file\\b|(?:create |新建|创建)(?:一个)?(?:新?文件| ?${PATH})`,
)
const SEEK =
  /\b(?:wh(?:ich|at) (?:files?|modules?)|where|find|search|locate|look for)\b|哪个文件|哪些文件|哪里|在哪|搜|查找|找/i
/** The verb stands beside the path, so moving or renaming something inside a file is no move. */
const MOVES = [
  `(?:(?<copy>copy(?: of)?|duplicate)|move|rename|change the name of)(?: the)?(?: file)? ${PATH} (?:to|into|as|named|called|under)\\b`,
  `${PATH} .*(?:folder|directory).* move it\\b`,
  `${PATH} ?(?:文件)?(?:(?<copy>复制|拷贝)|移[动到至入]|挪|重命名|改名|的文件名)`,
  `(?:(?<copy>复制|拷贝)|移动|重命名)(?:文件)? ?${PATH} ?[到为成至]`,
].map((pattern) => new RegExp(pattern, 'iu'))
const RUNS = /\b(?:run|with|use)\b|运行|执行|用/i
const NEGATES = /\b(?:never|not|avoid|instead|without)\b|n['’]t|不|禁|勿|别/i
const CONDITION =
  /\b(?:(?<!(?:me|see|check) )if|unless|only|but|before|after|once|until|later|ask|confirm\w*|approv\w*)\b|如果|除非|只有|但|之[前后]|确认/i
const ASKS_HOW =
  /\b(?:how (?:do|to|can|should|would)|why|should|what (?:if|happens))\b|怎[么样]|如何|为什么|是否/i
const LINES = /\b(?:first|top|head|start|beginning|lines? \d|\d lines?)|前|第|开头/i
const MORE_TO_DO = /\b(?:and|then|also)\b|并|然后|再/i

const ADD = /\b(?:add|append|prepend|insert)\b|加|插入|补充/i
const ALTER = /\b(?:change|fix|correct|set|update|edit|replace|instead)\b|改|修|换|更新|设/i
const APPEND =
  /\bappend\b|\b(?:add|insert) (?:\w+ ){0,2}lines?\b|\b(?:to|at) the (?:end|top|bottom)\b|\bas (?:the|a) \w+ line\b|追加|末尾|[加入]上?一行/i
const REMOVE = /\b(?:remove|delete|drop|strip|trim|extract|split)\b|删|去掉|拆/i
const REWRITE =
  /\b(?:overwrite|rewrite|regenerate|redo|clear|empty|reset|truncate|simplify|shorten|condense|translate|convert|refactor|minify|from scratch|everything|(?:whole|entire) (?:file|text|content)s?|(?:its|the) contents?|(?:only|just) (?:says?|holds?|contains?)|(?:says?|holds?|contains?) (?:only|just))\b|覆盖|重写|重新生成|清空|重置|精简|简化|缩短|翻译|转换|重构|[全整][部个](?:文件|内容)|内容(?:改|替?换)|只[保留剩]/i

/** What the user lets a file lose: nothing, some lines, or all. */
export type Licence = 'none' | 'remove' | 'rewrite'

export const pathsIn = (words: string): string[] => [...new Set(words.match(NAMED_PATH))]

/** A file named reset.css is no order to reset. */
export const withoutPaths = (words: string): string => words.replace(NAMED_PATH, ' ')

const says = (words: string, cue: RegExp): boolean => cue.test(withoutPaths(words))

const soleOf = (found: string[]): string | undefined => (found.length === 1 ? found[0] : undefined)

/** The words want something done now: they do not forbid it, put it off or ask about it. */
export const isPlainOrder = (words: string): boolean =>
  ![NEGATES, CONDITION, ASKS_HOW].some((cue) => says(words, cue))

function withPathMarked(words: string): { path: string | undefined; marked: string } {
  const [path] = pathsIn(words)
  const marked = path ? words.replace(`\`${path}\``, path).replace(path, PATH) : words
  return { path, marked }
}

/** The whole command that the user orders, if its end is plain. */
export function commandToRun(words: string): string | undefined {
  const { quoted, bare } = RUN.exec(words)?.groups ?? {}
  return quoted ?? bare
}

/** A rule's one command, unless the rule forbids it or sets a condition. */
export function commandOfRule(rule: string): string | undefined {
  const [before = '', command, after = '', another] = rule.split('`')
  const isGiven = RUNS.test(before) && !NEGATES.test(before) && !CONDITION.test(before + after)
  return isGiven && another === undefined ? command : undefined
}

export const isQuestion = (words: string): boolean => /[?？]\s*$/.test(words)

export const namesLines = (words: string): boolean => says(words, LINES)

export const pathToCreate = (words: string): string | undefined =>
  CREATE.test(withPathMarked(words).marked) ? soleOf(pathsIn(words)) : undefined

/** The one name whose file the user is looking for. */
export const nameToFind = (words: string): string | undefined =>
  SEEK.test(words) && !pathsIn(words).length
    ? soleOf([...new Set(words.match(CODE_NAME))])
    : undefined

export function fileToMove(words: string): { path: string; isCopy: boolean } | undefined {
  const { path, marked } = withPathMarked(words)
  const found = MOVES.map((pattern) => pattern.exec(marked)).find(Boolean)
  return path && found && isPlainOrder(words)
    ? { path, isCopy: Boolean(found.groups?.copy) }
    : undefined
}

export const hasOnePart = (words: string): boolean => !says(words, MORE_TO_DO)

export const asksForChange = (words: string): boolean =>
  [ADD, ALTER, REMOVE].some((cue) => says(words, cue)) && !(fileToMove(words) && hasOnePart(words))

export const licenceIn = (words: string): Licence =>
  says(words, REWRITE) ? 'rewrite' : says(words, REMOVE) ? 'remove' : 'none'

export const onlyAppends = (words: string): boolean => says(words, APPEND) && !says(words, ALTER)
