/** Which files the user's words name, and how much of one they let go. The cues are English and Chinese. */

/** A relative path whose last part has an extension. Chinese prose may touch it, so only a name after a slash may be Chinese. */
const NAMED_PATH =
  /(?<![\w./\\:~-])(?:[\w.-]+\/(?:[\p{L}\p{N}_.-]+\/)*[\p{L}\p{N}_-]*|[\w-]*)(?:\.\w+)*\.[a-zA-Z]\w*/gu

const LINES = /\b(?:first|top|head|start|beginning|lines? \d|\d lines?)|前|第|开头/i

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

export const namesLines = (words: string): boolean => says(words, LINES)

export const licenceIn = (words: string): Licence =>
  says(words, REWRITE) ? 'rewrite' : says(words, REMOVE) ? 'remove' : 'none'

export const onlyAppends = (words: string): boolean => says(words, APPEND) && !says(words, ALTER)
