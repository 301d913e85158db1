/** In code mode DSH has one tool, and declares the others in the system prompt as TypeScript. */
import { shorten } from '../../budget/preamble/sentences.ts'

const DECLARATIONS = /(?<=^```ts\n)type JsonValue = .*?(?=^```$)/ms
const COMMENT_LINE = /^ *\/\*\* (.*) \*\/\n/gm

/** Keeps every name and type. Each comment keeps its first `sentences`, and those that protect the user. */
export function shortenDeclarations(system: string, sentences: number): string {
  return system.replace(DECLARATIONS, (code) =>
    code
      .replace(COMMENT_LINE, (_line, comment) => {
        const text = shorten(comment, sentences)
        return text && `/** ${text} */\n`
      })
      .replaceAll(' & Record<string, JsonValue>', '')
      .replace(/\n +/g, ' '),
  )
}
