/** Cuts the output that a tiny model has no use for, even where the window has room for it. */
import { isSameFile } from '../history/files.ts'
import { type Item, setForm } from '../history/items.ts'
import { clipItem } from '../history/records.ts'
import { fillerBeside, relevantLines } from '../history/relevance.ts'
import { changesBy } from './changes.ts'
import type { Scene } from './scene.ts'

const LOG_TOKENS = 600
const EDITED_FILE_TOKENS = 200

function tokensFor({ text, file, size }: Item, scene: Scene): number {
  const { planned, draft } = scene
  // The edit is already worked out.
  const [change] = planned?.kind === 'change' ? changesBy(planned.tool, planned.input, scene) : []
  if (file && change && isSameFile(change.path, file.path)) return EDITED_FILE_TOKENS
  if (size <= LOG_TOKENS) return size
  // It cannot find one line among many like it.
  const lines = text.split('\n')
  const hits = relevantLines(lines, draft.history.focus, file ? 'file' : 'output')
  return fillerBeside(hits, lines) ? LOG_TOKENS : size
}

export function thinOutput(scene: Scene): void {
  const { history } = scene.draft
  for (const item of history.newestOutput) {
    // What the model asks for again, it gets as far as there is room.
    if (item.kind !== 'output' || item.worth === 'user' || item.isWantedAgain) continue
    const tokens = tokensFor(item, scene)
    if (item.size > tokens)
      setForm(item, 'shortened', clipItem(item, tokens, history, true), 'newest output')
  }
}
