/** Tells from the words around a call whether the model is making it or only showing it. */

const anyOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), 'i')

const ANNOUNCES = anyOf(
  /\b(?:let me|let's|I'll|I will|I(?:'m| am) (?:going to|now)|(?:I|we) (?:need to|have to|must)|I should)\b(?! know)/,
  /让我|我来|我将|我先|我会|我需要/,
)
/** "Now reading the file:", but not "Calling it would look like this:". */
const REPORTS_PROGRESS =
  /^(?:(?:now|next|first|then|ok(?:ay)?),? )?(?!using|assuming|following)\w+ing\b(?!.*\b(?:like|would|you|calls?|is|are)\b)/i
const SHOWS = anyOf(
  /\b(?:show (?:you|how|what)|demonstrate|illustrate|explain|quote|repeat|an example|for example)\b/,
  /\bshow\b.*\b(?:call|format|syntax|example)/,
  /演示|展示|举例|例如/,
)
const DISCLAIMS = anyOf(
  /\b(?:only|just|merely) (?:an? |for )(?:example|illustration|sample|reference)/,
  /\b(?:here|this|below|following)(?:'s| is) (?:an?|one) (?:\w+ )?(?:example|sample)/,
  /(?:(?:'m|\bam|\bwill|\bdo) not|\bwon't|\bdon't|\bnever|\bwithout) (?:\w+ ){0,2}(?:call|run|execut|invok|mak|send)\w*(?: (?:it|this|that|anything|one|the following)\b|:)/,
  /\b(?:calls?|invocations?) (?:\w+ ){0,3}looks? like (?:this|so|the following)\b/,
  /只是.{0,6}(?:示例|例子)|不[会要](?:调用|执行|运行)/,
)
/** Words that present what follows as a specimen. */
const PRESENTS = anyOf(
  /\b(?:examples?|e\.g|for instance|samples?|such as|like (?:this|so|the following)|looks? like|format|syntax|template|shape|markup)\b/,
  /\b(?:would|could|might|suppose|imagine|you (?:can|may|should|need|must|just|write|send|type|use)|how (?:to|you|an?|the|it))\b/,
  /\b(?:says?|said|reads|contains?|wrote|writes|written|emits?|emitted|prints|printed|produce[sd]|sends|sent|replied|answered|quoted?|shows)\b/,
  /^(?:to (?:call|invoke|use)|if you|when (?:an?|the) model)\b/,
  /\b(?:calls?|tags?|json|xml|contents?|output|text|line) (?:\w+ )?(?:is|are|was|were)\W*$/,
  /例如|比如|示例|例子|格式|语法|像这样|写道|内容[是为如]/,
)
/** A word that leaves the call as the rest of its sentence. */
const LEADS_INTO =
  /\b(?:is|are|was|be|like|as|write|use|send|type|emit|output|reply|with|in|of|or|the|an?)$/i
const SPEAKS_OF_CALLS = anyOf(
  /\b(?:calls?|invo[ck]\w+|tags?|json|xml|models?|pars\w+|server|tool)\b/,
  /调用|标签|模型|工具/,
)
const COMMENTS_OR_DOUBTS = anyOf(
  /(?:^|[.!?]\s+)(?:this|that|these|those|it|which|note|notice|here,|where)\b/,
  /\b(?:above|not|never|no|instead|wait,|actually|but|however|or|if|unless|confirm|approve)(?!\w)|n't\b/,
  /\b(?:shall I|should I|may I|(?:want|like) me to|go ahead|proceed)\b/,
  /上面|以上|这[是就个]|不|是否|吗/,
)

const SENTENCE_END = /[.!?。！？]$/
const SENTENCE_BREAK = /(?<=[.!?:])(?<!\be\.g\.|\bi\.e\.)\s+|(?<=[。！？：])|\n/
/** Code and file names, whose words are not the model's own. */
const NAMES = /`[^`\n]*`|(?!e\.g|i\.e)(?<![\w./-])[\w-]*[./][\w./-]*\w/g

const wordsOf = (text: string): string => text.replace(NAMES, 'X').replaceAll('’', "'")

/** The text before a call, as far back as the last code block or thought. */
export class LeadIn {
  private readonly text: string
  private readonly first: string
  private readonly last: string
  private readonly beforeLast: string

  constructor(text: string) {
    this.text = text
    const sentences = wordsOf(text)
      .split(SENTENCE_BREAK)
      .map((sentence) => sentence.trim())
      .filter(Boolean)
    this.first = sentences[0] ?? ''
    this.last = sentences.at(-1) ?? ''
    this.beforeLast = sentences.at(-2) ?? ''
  }

  get startsLine(): boolean {
    return /(?:^|\n)[ \t]*$/.test(this.text)
  }

  get midSentence(): boolean {
    return !this.startsLine && !/[.!?:>。！？：]\s*$/.test(this.text)
  }

  /** The model says that it is about to act. */
  get announces(): boolean {
    const { last } = this
    const acts = ANNOUNCES.test(last) || REPORTS_PROGRESS.test(last)
    return acts && !SHOWS.test(last) && !DISCLAIMS.test(last)
  }

  /** The call stands in quotation marks or a list item. */
  get setsApart(): boolean {
    return /(?:^|[\s:])["'“‘「«(*_]+$|(?:^|\n) *[-*] +$/.test(this.text)
  }

  /** The first words introduce a specimen reply, which may have prose and thoughts of its own. */
  get opensExample(): boolean {
    const { first } = this
    return /[:：]$/.test(first) && DISCLAIMS.test(first) && /\bexample|tool|model|示例/i.test(first)
  }

  /** The call is a value inside other JSON or code. */
  get isData(): boolean {
    return /(?:[[{(,=]|[{,]\s*"[^"\n]*":)\s*$/.test(this.text)
  }

  get presents(): boolean {
    const { last, beforeLast } = this
    const presentsWholeReply =
      /[:：]$/.test(beforeLast) &&
      (DISCLAIMS.test(beforeLast) ||
        SHOWS.test(beforeLast) ||
        (PRESENTS.test(beforeLast) && SPEAKS_OF_CALLS.test(beforeLast)))
    if (presentsWholeReply || this.opensExample) return true
    if (this.announces) return false
    if (DISCLAIMS.test(last) || DISCLAIMS.test(beforeLast) || SHOWS.test(last)) return true
    if (SENTENCE_END.test(last) && !last.endsWith('e.g.')) return false
    return PRESENTS.test(last) || (this.midSentence && LEADS_INTO.test(last))
  }

  get speaksOfCalls(): boolean {
    return SPEAKS_OF_CALLS.test(this.last) || PRESENTS.test(this.last)
  }
}

/** Whether words after a call explain it, take it back or ask for leave. */
export function commentsOnCall(remark: string): boolean {
  const words = wordsOf(remark.trim()).replace(/\bwould you like\b(?! me)/i, '')
  if (COMMENTS_OR_DOUBTS.test(words) || PRESENTS.test(words) || SHOWS.test(words)) return true
  return SPEAKS_OF_CALLS.test(words) && !ANNOUNCES.test(words)
}

/** Whether the user wants to see a call, so that one without markers is the answer. */
export const asksToSeeCall = (words: string): boolean =>
  /\b(?:tool|function)[ _-]?call|\bcall (?:format|syntax)|\b(?:example|sample) call|工具调用|函数调用/i.test(
    words,
  ) &&
  /\b(?:example|sample|format|syntax|looks? like|show me|json|without|don't|do not)\b|示例|例子|格式/i.test(
    words,
  )
