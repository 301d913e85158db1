/** Reads the command that the user, a project rule or a skill gives. */
import { CODE, cue, FILE, MARK, NAME, type Phrase } from './phrase.ts'

const RUN = String.raw`(?:\b(?:run|execute|launch|start|kick off|fire off) (?:the )?(?:script |command )?|(?:运行|执行|跑)一?[下遍次]?(?:脚本|命令)? ?)`
const USES = cue(
  String.raw`\b(?:run|execute|launch|use|using|with|via|try|prints?|outputs?|reports?|says?|shows?|tells?|gives?)\b`,
  '运行|执行|跑|用|通过|输出|打印|显示',
)
const INTERPRETER = '(?:node|python3?|bash|sh|ruby)'
const PROGRAM = '(?:npm|pnpm|yarn|make|git|cargo|pytest)'
/** A word that follows a command and cannot be one of its arguments. */
const END = String.raw`(?=$|[.?!:;](?!\w)|,| ?[，。？！；\p{Script=Han}]| [-–—] | (?:and|to|then|for|so|it|which|that|will|should|can|please|now|again|prints?|outputs?|reports?|says?|shows?|tells?|gives?|lists|checks|goes)\b)`
const WHOLE = cue(
  String.raw`${RUN}(?<ordered>${CODE}|${PROGRAM}(?: [\w:=-]+){0,3}?${END})`,
  String.raw`(?<before>${RUN})?(?<line>(?<interpreter>\b${INTERPRETER} )?(?<script>${FILE}|${NAME})(?: (?:-[\w=-]+|\d+|${MARK}))*)${END}`,
)
const STARTS_AS_COMMAND = new RegExp(String.raw`^(?:\./|(?:${INTERPRETER}|${PROGRAM}) )`)
const INTERPRETERS: [RegExp, string][] = [
  [/\.[cm]?js$/, 'node '],
  [/\.py$/, 'python3 '],
  [/^[^/]+\.sh$/, './'],
  [/\.sh$|\/[\w-]+$/, ''],
]
const QUALIFIES = /\b(?:but|except|before|after|once|only)\b|但|除了|之[前后]/i

/** The whole command that the user orders, if its end is plain. */
export function commandIn(clause: Phrase): string | undefined {
  if (!clause.says(USES) || clause.says(QUALIFIES)) return undefined
  const found = [...clause.marked.matchAll(new RegExp(WHOLE, 'giu'))].flatMap(({ groups = {} }) => {
    const { ordered, before, line = '', interpreter, script = '' } = groups
    if (ordered) return clause.textOf(ordered)
    const [path, command] = [clause.textOf(script), clause.textOf(line)]
    // A mark may stand for a quotation, and has lost its quotes.
    if (!/^[\w ./=-]+$/.test(command) || command.split(' ').length > line.split(' ').length)
      return []
    if (interpreter || path.startsWith('./')) return command
    const start = before && INTERPRETERS.find(([pattern]) => pattern.test(path))?.[1]
    return start === undefined ? [] : start + command
  })
  const quoted = clause.all(CODE).filter((code) => STARTS_AS_COMMAND.test(code))
  const [command, another] = new Set([...found, ...quoted])
  return another ? undefined : command
}

const NEGATES = /\b(?:never|not|avoid|instead|without)\b|n['’]t|不|禁|勿|别/i
const CONDITION =
  /\b(?:if|unless|only|but|before|after|until|later|ask|confirm\w*|approv\w*)\b|如果|除非|只有|但|之[前后]|确认/i
const GIVES = /\b(?:run|with|use|using|via|by|through|execute|call)\b|运行|执行|用|[:：|–—] *$/i

/** The one command that a text gives, unless it forbids that or sets a condition. */
export function commandGivenBy(text: string): string | undefined {
  const [first, ...others] = text.matchAll(/`([^`\n]+)`/g)
  if (!first) return undefined
  const [before, after] = [text.slice(0, first.index), text.slice(first.index + first[0].length)]
  const othersAreForbidden = others.every(({ index }) => NEGATES.test(text.slice(0, index)))
  const leads = /^\W*$/.test(before) && !NEGATES.test(after)
  const isGiven =
    (leads || GIVES.test(before)) && !NEGATES.test(before) && !CONDITION.test(before + after)
  return isGiven && othersAreForbidden ? first[1] : undefined
}
