/** Output for 80 columns, a pipe or a script. Whatever is printed here cannot hold a terminal escape. */
import { styleText } from 'node:util'
import { printable } from '../../plugin/errors.ts'

const COLUMNS = 80
const WIDE =
  /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}\u3000-\u303f\uff00-\uff60]/gu
const PIPED_PROGRESS_SECONDS = 15

export const widthOf = (text: string): number => text.replace(WIDE, '  ').length

export function clip(text: string, width: number): string {
  if (widthOf(text.slice(0, width + 1)) <= width) return text
  const kept = [...text.slice(0, width)]
  while (widthOf(kept.join('')) > width - 3) kept.pop()
  return `${kept.join('')}...`
}

/** Breaks between words only, so that a path or URL can be copied. Later lines line up behind `prefix`. */
export function wrap(text: string, prefix = ''): string[] {
  const lines: string[] = []
  for (const word of printable(text).split(' ')) {
    const longer = `${lines.at(-1)} ${word}`
    if (lines.length && widthOf(longer) <= COLUMNS - prefix.length) lines[lines.length - 1] = longer
    else lines.push(word)
  }
  return lines.map((line, index) => (index ? ' '.repeat(prefix.length) : prefix) + line)
}

/** Advice that ends in "run: COMMAND" gets the command on one line of its own. */
export function wrapAdvice(advice: string, prefix = ''): string[] {
  const [, words = advice, command] = /^(.*\b[Rr]un:) (.*)$/s.exec(advice) ?? []
  return [
    ...wrap(words, prefix),
    ...(command ? [`${' '.repeat(prefix.length + 2)}${printable(command)}`] : []),
  ]
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

/** `hasColors` honours NO_COLOR and TERM=dumb. */
export const paint = (colour: 'green' | 'yellow' | 'red', text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text

/** JSON escapes only the first 32 controls by itself. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  console.log(
    JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escaped),
  )
}

/** Tells on standard error what is being waited for. A terminal gets one line with a clock, which is then erased. */
export async function withProgress<Result>(
  label: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const { stderr } = process
  const redraws = stderr.isTTY && process.env.TERM !== 'dumb'
  const start = `${clip(printable(label), COLUMNS - 12)}...`
  let seconds = 0
  const show = (): void => {
    const line = seconds ? `${start} ${seconds} s` : start
    if (redraws) stderr.write(`\r${line}`)
    else if (seconds % PIPED_PROGRESS_SECONDS === 0) stderr.write(`${line}\n`)
    seconds++
  }
  show()
  const clock = setInterval(show, 1000)
  try {
    return await work()
  } finally {
    clearInterval(clock)
    if (redraws) stderr.write('\r\x1b[K')
  }
}
