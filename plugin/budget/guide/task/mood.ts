/** Whether the user's words order something now, and into which actions they fall. */
import { cue, FILE, MARK, type Phrase } from './phrase.ts'

const CHANGE = cue(
  String.raw`\b(?:add|append|prepend|insert|change|fix|correct|set|update|edit|replace|swap|rename|bump|raise|increase|lower|reduce|decrease|extend|shorten|switch|turn|flip|toggle|enable|disable|remove|delete|drop|get rid|take\b.*\bo(?:ut|ff)|put|stick|tack|make|write|create|rewrite|overwrite|point|pin|upgrade|downgrade|cut|call it|bind|(?<!should )give (?:them|it|the))\b(?<!(?:\b(?:is|are|was|currently|I|we)|'s|'ve) set|(?:entry|the|a) (?:point|pin)|(?:we|I) pin|${MARK} set(?= to))`,
  `(?<![参更])加(?![载密班])|插入|补|改|修|换|更新|设[置为成]|调[整到成为大小高低]|删|去掉|移除|开启|启用|禁用|关[闭掉]|打开(?! ?${FILE})|写[入上进个]|[新创]建`,
)
const WISH = cue(
  String.raw`\b(?:should|needs? to|ought to|must|instead|(?:want|like)\b.* to be)\b`,
  '应该?[是为取]|->|=>|→',
)
const ACTION = cue(
  CHANGE.source,
  String.raw`\b(?:run|execute|move|copy|duplicate|save|back|backup)\b`,
  '运行|执行|跑|移|挪|复制|拷|备份|副本|重命名|另存|建',
)
const NEXT_ACTION = cue(ACTION.source, String.raw`\bthen\b|然后|接着`)
const JOINT = /[.;!?](?=\s)|[。；！？]|,(?= )|，| (?:and|then)\b|然后|接着|再|并|顺便|同时|另外/giu

/** "I don't know" forbids nothing, and nor does "don't touch anything else". */
const FORBIDS = cue(
  String.raw`(?<!\b(?:I|we|they|you|\w+s) )\b(?:don['’]?t|do not|never(?! mind))\b(?! forget)`,
  String.raw`\b(?:no need|not (?:yet|now|to)|let['’]?s not|rather not|avoid|without|hold off)\b`,
  String.raw`\b(?:should|must)(?:n['’]t| not| never) (?!be (?:in|at|under|there|here)\b|live|sit)`,
  `n['’]t want`,
  '不要|(?<![级类区分特识性个错])别(?![的人名忘])|勿|禁止|不用|不必|[先暂]不|不[能许准得想]|无需',
)
const THE_REST = cue(
  String.raw`\b(?:else|others?|rest|quotes|extra|touch\w*|alone)\b`,
  '其[他它余]|别的|引号|[别不]要?动|不用[变改动]|了$',
)
const REFERS_BACK = cue(
  MARK,
  String.raw`\b(?:it|that|this|them|yet|now|do)\b|hold off|n['’]t$`,
  '做|它|执行|操作|急',
)
const CONDITION = cue(
  String.raw`\b(?:(?<!(?:me|see|check) )if(?! you (?:can|could|would))|unless|only when|until|later|tomorrow|ask me|confirm)\b`,
  String.raw`\b(?:before|after|once) (?:you|I|we|\w+ing|(?:it|the \w+) (?:is|are|has|have|pass))`,
  '如果|要是|除非|只有.*才|等.*再|确认|以后再|明天',
)
const ASKS_ABOUT = cue(
  String.raw`\b(?:how (?:do|to|can|should|would)|why|should (?:I|we)|what (?:if|happens|would)|safe|ok(?:ay)? to|explain|(?:did|have|has) (?:you|I|we|any\w+|some\w+))\b`,
  String.raw`\bwhat (?:does|do|is) .*\b(?:do\b|mean\b|for\?)`,
  '怎[么样]|如何|为什么|是否|要不要|会不会|安全吗|解释|[做干](?:什么|嘛)的?[?？]',
)
const REQUEST = cue(
  String.raw`\b(?:(?:can|could|would|will) (?:you|we|u)|please|pls|mind)\b`,
  '请|帮|麻烦|能不?能?|可以|好吗|行吗',
)
const ASKS_FOR_FACT = cue(
  String.raw`\b(?:wh(?:at|ich|o|ere|en)|how (?:many|much|long)|(?:tell|give) me)\b`,
  '多少|哪|谁|什么|几|告诉我',
)
const ENDS_AS_QUESTION = /[?？吗]$/
const STATES =
  /^(?:the|my|our|it|this|that|there|I|we)\b(?!.*\b(?:needs?|want|like)\b)|\b(?:failed|fails|broken?|is|are|was|were|has|because)\b|失败|[报出]错|了$/i
const KEEPS =
  /\b(?:keep|leave|stays?|unchanged|alone|except)\b|n['’]t (?:touch|change)|不变|保持|保留|[别不]要?[动改]|除了/i
export const MORE_TO_DO = /\b(?:and|then|also)\b|然后|再|并|顺便|同时|另外/i
const SENTENCE_END = /(?<=[.?!](?!\w)|[。？！])/
const FOLLOW_UP = cue(
  String.raw`(?:[.,;!?]|\b(?:and|also|please|you)) (?:commit|push|test|lint|build|deploy|restart|show|check|verify|open|read|print|list|send|review|explain|summari[sz]e|say|report|count)\b`,
  '[，。；并再][^，。；]{0,3}(?:提交|推送|测试|构建|部署|重启|显示|检查|确认|读|发|总结|看)',
)
export const PAUSE = /[,.;!?](?!\w)|[，。；！？]/
const INSIDE = String.raw`\b(?:in|inside|within|of|from) (?:the |our |my )?(${FILE})|(${FILE}) ?(?:文件)?[里中内的]`

/** Beside an order, a ban that names no action and no file is about something else. */
export function isForbidden(task: Phrase): boolean {
  const bans = task.marked.split(PAUSE).filter((part) => FORBIDS.test(part) && !THE_REST.test(part))
  return bans.some((ban) => !task.says(ACTION) || ACTION.test(ban) || REFERS_BACK.test(ban))
}

/** What the user wants kept must not be taken for what is to change. */
export const withoutKept = (task: Phrase): Phrase =>
  task.with(
    task.marked
      .split(new RegExp(`(?=${PAUSE.source}| (?:and|but) )`))
      .filter((part) => !KEEPS.test(part) && !FORBIDS.test(part))
      .join(''),
  )

/** The words that may tell what is to change. A file's own name does not. */
export const wordsOf = (words: Phrase): string =>
  words.textOf(withoutKept(words).marked.replace(new RegExp(FILE, 'gu'), ' '))

export const keepsSome = (task: Phrase): boolean => task.says(KEEPS)

/** The words want something done now: they do not forbid it, put it off or ask about it. */
export const isPlainOrder = (task: Phrase): boolean =>
  !isForbidden(task) && !task.says(CONDITION) && !task.says(ASKS_ABOUT)

export const wantsAnswer = (task: Phrase): boolean =>
  task.says(ASKS_FOR_FACT) || (task.says(/[?？]/) && !task.says(REQUEST))

/** It wants an answer, and has no sentence that may order a change. */
export const onlyAsks = (task: Phrase): boolean =>
  wantsAnswer(task) &&
  task.marked
    .split(SENTENCE_END)
    .every(
      (sentence) =>
        !ACTION.test(sentence) || (ENDS_AS_QUESTION.test(sentence) && !REQUEST.test(sentence)),
    )

/** The parts that are neither a question nor a statement. */
export const ordersIn = (task: Phrase): string[] =>
  task.marked
    .split(new RegExp(`(?<=${PAUSE.source}) *`))
    .filter((part) =>
      REQUEST.test(part)
        ? !ASKS_FOR_FACT.test(part) || / and /.test(part)
        : part &&
          !ENDS_AS_QUESTION.test(part) &&
          !STATES.test(part.replace(/(?: and |并).*|[.。]$/, '')),
    )

/** The words ask for no answer, and for none of the things that usually follow a change. */
export const onlyChanges = (task: Phrase): boolean =>
  !wantsAnswer(task) && !withoutKept(task).says(FOLLOW_UP)

export const speaksOfChange = (clause: Phrase): boolean => clause.says(CHANGE) || clause.says(WISH)

export const asksForChange = (task: Phrase): boolean => speaksOfChange(task) && !onlyAsks(task)

export const clausesOf = (task: Phrase): Phrase[] => task.split(JOINT, NEXT_ACTION)

export const partsOf = (clause: Phrase, head: RegExp): Phrase[] => clause.split(JOINT, head)

/** The file whose text the words are about. */
export const fileInside = (clause: Phrase): string | undefined =>
  clause.sole(FILE) ?? clause.sole(INSIDE) ?? clause.sole(String.raw`(?:\bto|到) ?(${FILE})`)
