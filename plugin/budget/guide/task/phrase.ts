/** The user's words with one mark in the place of each path and quotation, so that a cue can be tied to it and none is found inside it. */

/** Each kind has its own block of private-use characters. */
const BLOCKS = { file: 0xe000, folder: 0xe200, name: 0xe400, code: 0xe600, quote: 0xe800 }
const BLOCK_SIZE = 0x200

const classOf = (first: number, last = first): string =>
  `[${String.fromCharCode(first)}-${String.fromCharCode(last + BLOCK_SIZE - 1)}]`

/** A file or a folder exists. A name only looks like a path. Code is in backticks. */
export const FILE = classOf(BLOCKS.file)
export const FOLDER = classOf(BLOCKS.folder)
export const NAME = classOf(BLOCKS.name)
export const CODE = classOf(BLOCKS.code)
export const QUOTE = classOf(BLOCKS.code, BLOCKS.quote)
export const MARK = classOf(BLOCKS.file, BLOCKS.quote)

export const cue = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'iu')

const ANY_MARK = new RegExp(MARK, 'gu')
const QUOTED = /`[^`\n]+`|"[^"\n]+"|“[^”\n]+”|‘[^’\n]+’|「[^」\n]+」|(?<!\w)'[^'\n]+'(?!\w)/g
/** Chinese prose may touch a path, so where the path starts is found on disk. */
const WITH_CHINESE = /[\p{L}\p{N}_./-]*\p{Script=Han}[\w./-]*\.[a-zA-Z]\w*/gu
const PLAIN = /(?<![\w./\\:~@*=-])(?:\.\/)?\.?\w(?:[\w./-]*[\w/])?(?![\w@]|:\/\/)/g
const HAS_EXTENSION = /^(?:[\p{L}\p{N}_.-]+\/)*[\p{L}\p{N}_.-]*\.[a-zA-Z][\w-]*$/u
const NEW_CHINESE_PATH = /[\w.-]+\/.*|(?<=[为成叫])\p{Script=Han}[^/]*$/u
const ABBREVIATION = /^(?:e\.g|i\.e|[ap]\.m)$/i

export interface Places {
  isFile(path: string): boolean
  isFolder(path: string): boolean
}

/** A plain word is no path, though a file or a folder may have that name. */
function placeOf(text: string, places: Places): [keyof typeof BLOCKS, string] | undefined {
  const endings = /^[A-Z]{4,}$/.test(text) ? ['', '.md'] : /[A-Z./]/.test(text) ? [''] : []
  const file = endings.map((ending) => text + ending).find((path) => places.isFile(path))
  if (file) return ['file', file]
  if (/^[\w./-]+\/$/.test(text) || (/\w\//.test(text) && places.isFolder(text)))
    return ['folder', text]
  const [first = '', below] = text.split('/')
  const isPath = HAS_EXTENSION.test(text) || (below && !/\s/.test(text) && places.isFolder(first))
  return isPath && !ABBREVIATION.test(text) ? ['name', text] : undefined
}

export class Phrase {
  readonly marked: string
  private readonly texts: ReadonlyMap<string, string>

  private constructor(marked: string, texts: ReadonlyMap<string, string>) {
    this.marked = marked
    this.texts = texts
  }

  static of(words: string, places: Places): Phrase {
    const texts = new Map<string, string>()
    const mark = (kind: keyof typeof BLOCKS, text: string): string => {
      const character = String.fromCharCode(BLOCKS[kind] + texts.size)
      texts.set(character, text)
      return character
    }
    const markPlace = (text: string): string | undefined => {
      const place = placeOf(text, places)
      return place && mark(...place)
    }
    const markChinese = (run: string, at: number, all: string): string => {
      const tails = [...run].map((_, start) => run.slice(start))
      const isApart = /\s/.test(all[at - 1] ?? '') && !/[把将在到为成叫个]/.test(run)
      const path =
        tails.find((tail) => places.isFile(tail)) ??
        (isApart ? run : NEW_CHINESE_PATH.exec(run)?.[0])
      const isChinese = path && /\p{Script=Han}/u.test(path)
      return isChinese ? run.slice(0, -path.length) + (markPlace(path) ?? path) : run
    }
    const marked = (words.search(ANY_MARK) < 0 ? words : '')
      .replace(QUOTED, (quoted) => {
        const text = quoted.slice(1, -1)
        return markPlace(text) ?? mark(quoted.startsWith('`') ? 'code' : 'quote', text)
      })
      .replace(WITH_CHINESE, markChinese)
      .replace(PLAIN, (text) => markPlace(text) ?? text)
    return new Phrase(marked, texts)
  }

  /** Other words with the same marks. */
  with(marked: string): Phrase {
    return new Phrase(marked, this.texts)
  }

  says(pattern: RegExp): boolean {
    return pattern.test(this.marked)
  }

  /** What a piece of the marked words stands for. */
  textOf(marked: string): string {
    return marked.replace(ANY_MARK, (mark) => this.texts.get(mark) ?? '')
  }

  /** The different texts that a pattern finds, by its first group that takes part. */
  all(pattern: string): string[] {
    const found = [...this.marked.matchAll(new RegExp(pattern, 'giu'))]
    return [...new Set(found.map((match) => this.textOf(match.slice(1).find(Boolean) ?? match[0])))]
  }

  sole(pattern: string): string | undefined {
    const [first, another] = this.all(pattern)
    return another === undefined ? first : undefined
  }

  /** Cut where `joint` matches, but only so that every part has `head`. */
  split(joint: RegExp, head: RegExp): Phrase[] {
    const starts = [0, ...[...this.marked.matchAll(joint)].map(({ index }) => index)]
    const parts: string[] = []
    for (const [nth, start] of starts.entries()) {
      const piece = this.marked.slice(start, starts[nth + 1])
      const isOwn = head.test(piece) && head.test(parts.at(-1) ?? '')
      parts.push(isOwn ? piece : (parts.pop() ?? '') + piece)
    }
    return parts.map((part) => this.with(part))
  }
}
