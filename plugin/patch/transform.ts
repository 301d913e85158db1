/** The patch itself: text in, text out. */

import { library } from '../libraries.ts'
import { findAnchors, parseModule } from './anchors.ts'
import { addStamp, PATCH_VERSION, RUNTIME_NAME, sha256 } from './stamp.ts'

const HEADING =
  '// Added by toolcall-guard to repair tool calls. "toolcall-guard restore" takes it out again.'

/** Only adds text, and no line before the original's end, so stack traces and the source map keep their lines. */
export function transform(original: string, runtime: string): string {
  const insertions = Object.entries(findAnchors(parseModule(original)))
    .flatMap(([name, { start, end }]) => [
      { at: start, text: `${RUNTIME_NAME}.${name}(` },
      { at: end, text: ')' },
    ])
    .concat({ at: original.length, text: `\n${HEADING}\n${runtime}\n` })
    .sort((a, b) => a.at - b.at)

  const edited = new (library('magic-string').default)(original)
  const added: [number, number][] = []
  let shift = 0
  for (const { at, text } of insertions) {
    edited.appendLeft(at, text)
    added.push([at + shift, text.length])
    shift += text.length
  }

  const fields = {
    version: PATCH_VERSION,
    runtime: sha256(runtime),
    original: sha256(original),
    added,
  }
  const patched = addStamp(edited.toString(), fields)
  parseModule(patched)
  return patched
}
