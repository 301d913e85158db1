/** Cuts the output that a tiny model has no use for, even where the window has room for it. */
import { isSameFile } from '../history/files.ts'
import { type Item, setForm } from '../history/items.ts'
import { clipItem } from '../history/records.ts'
import { fillerBeside, relevantLines } from '../history/relevance.ts'
import { changesBy } from './changes.ts'
import { bodyOf } from './plan.ts'
import type { Scene } from './scene.ts'

const LOG_TOKENS = 600

function thinned(item: Item, scene: Scene): string | undefined {
  const { planned, draft } = scene
  const { text, file, size, kind } = item
  if (kind === 'skill') return planned?.kind === 'command' ? bodyOf(item, scene) : undefined
  const [change] = planned?.kind === 'change' ? changesBy(planned.tool, planned.input, scene) : []
  if (file && change && isSameFile(change.path, file.path)) return '[The text is left out.]'
  if (kind !== 'output' || size <= LOG_TOKENS) return undefined
  // It cannot find one line among many like it.
  const lines = text.split('\n')
  const hits = relevantLines(lines, draft.history.focus, file ? 'file' : 'output')
  return fillerBeside(hits, lines) && clipItem(item, LOG_TOKENS, draft.history, true)
}

/** Once the next call is worked out, the model need not read what it was worked out from. */
export function thinOutput(scene: Scene): void {
  for (const item of scene.draft.history.newestStep?.results ?? []) {
    // What the model asks for again, it gets as far as there is room.
    const text =
      item.worth === 'user' || item.isWantedAgain || item.form !== 'whole'
        ? undefined
        : thinned(item, scene)
    if (text) setForm(item, 'shortened', text, 'newest output')
  }
}
