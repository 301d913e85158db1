/** Output for 80 columns, a pipe or a script. Whatever is printed here cannot hold a terminal escape. */
import { styleText } from 'node:util'
import { printable } from '../../plugin/errors.ts'
import { library } from '../../plugin/libraries.ts'

const COLUMNS = 80
const REDRAW_MS = 100
const PIPED_PROGRESS_MS = 15_000
const ERASE_LINE = '\r\x1b[K'

export const widthOf = (text: string): number => library('fast-string-width').default(text)

export function clip(text: string, width: number): string {
  // No character that takes room is longer than this, so a huge text need not be measured whole.
  const start = text.slice(0, width * 16)
  if (start === text && widthOf(text) <= width) return text
  let kept = ''
  for (const { segment } of new Intl.Segmenter().segment(start)) {
    if (widthOf(kept + segment) > width - 3) break
    kept += segment
  }
  return `${kept}...`
}

/** Breaks between words only, so that a path or URL can be copied. Later lines line up behind `prefix`. */
export function wrap(text: string, prefix = ''): string[] {
  const safe = printable(text)
  const words = safe.matchAll(/\S+/g)
  // The library composes accents, which would make a path name another file.
  return library('fast-wrap-ansi')
    .wrapAnsi(safe, COLUMNS - prefix.length)
    .replace(/\S+/g, (word) => words.next().value?.[0] ?? word)
    .split('\n')
    .map((line, index) => (index ? ' '.repeat(prefix.length) : prefix) + line)
}

export function print(...lines: string[]): void {
  for (const line of lines) console.log(printable(line))
}

/** Local time; Sweden writes it in ISO order. */
export const localTime = (time: string | number): string =>
  new Date(time).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' })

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
export const paint = (colour: 'green' | 'yellow' | 'red' | 'gray', text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(colour, text) : text

/** JSON escapes only the first 32 controls by itself. */
export function printJson(value: unknown): void {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  console.log(
    JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escaped),
  )
}

export interface Progress {
  show(text: string): void
  clear(): void
}

/** Silent for `quietMs`. Then one line that redraws on a terminal, and a line now and then in a pipe. */
export function progressLine(quietMs = 0, stream: NodeJS.WriteStream = process.stderr): Progress {
  const redraws = stream.isTTY && process.env.TERM !== 'dumb'
  let due = performance.now() + quietMs
  let isDrawn = false
  return {
    show(text) {
      if (performance.now() < due) return
      stream.write(redraws ? ERASE_LINE + text : `${text}\n`)
      isDrawn = redraws
      due = performance.now() + (redraws ? REDRAW_MS : PIPED_PROGRESS_MS)
    },
    clear() {
      if (isDrawn) stream.write(ERASE_LINE)
    },
  }
}

/** Tells what is being waited for, with a clock. */
export async function withProgress<Result>(
  label: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const progress = progressLine()
  const start = `${clip(printable(label), COLUMNS - 12)}...`
  let seconds = 0
  progress.show(start)
  const clock = setInterval(() => progress.show(`${start} ${++seconds} s`), 1000)
  try {
    return await work()
  } finally {
    clearInterval(clock)
    progress.clear()
  }
}
