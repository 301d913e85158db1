/** Reads the name whose place in the project the user is looking for. */
import { cue, NAME, type Phrase, QUOTE } from './phrase.ts'

const SEEKS = cue(
  String.raw`\b(?:wh(?:ich|at) (?:\w+ )?(?:files?|modules?|scripts?)|where|find|search|grep|locate|look(?:ing)? for|track down)\b`,
  '哪[一]?[个些]\\S{0,4}文件|哪里|哪儿|在哪|搜|找',
)
/** camelCase or snake_case, which nothing but code has. */
const SURE = /\b(?:[A-Z]?[a-z\d]+[A-Z][a-z]\w*|[A-Za-z\d]+_\w+)\b/g
const LIKELY = [
  /\b[A-Z][A-Z\d]{2,}(?:-\w+)*\b/g,
  /\b[a-z]\w+(?:-\w+)+\b/gi,
  /(?<=\b(?:(?:grep|search)\b.* for|mentions?|contains?|defines?|(?:the )(?:word|string|function|class|variable|constant)) )(?!the\b|an?\b|that\b|which\b|is\b)\w{3,}/gi,
  /(?<=^[^a-z]*)[a-z]\w{2,}(?=[^a-z]*$)/gi,
]

export function nameToFind(task: Phrase): string | undefined {
  const matching = (pattern: RegExp): string[] => [...new Set(task.marked.match(pattern))]
  if (!task.says(SEEKS)) return undefined
  const found = [task.all(QUOTE), matching(SURE), task.all(NAME), ...LIKELY.map(matching)]
  const [name, another] = found.find(({ length }) => length) ?? []
  return another ? undefined : name
}
