/** A tiny model cannot find one line among many like it, even where the window has room for all. */
import type { History } from '../history/history.ts'
import { setForm } from '../history/items.ts'
import { clipItem } from '../history/records.ts'
import { fillerBeside, relevantLines } from '../history/relevance.ts'

const MOST_TOKENS = 600

export function thinLogs(history: History): void {
  for (const item of history.newestOutput) {
    if (item.kind !== 'output' || item.worth === 'user' || item.size <= MOST_TOKENS) continue
    const lines = item.text.split('\n')
    const hits = relevantLines(lines, history.focus, item.file ? 'file' : 'output')
    // What the model asks for again, it gets as far as there is room.
    if (!item.isWantedAgain && fillerBeside(hits, lines))
      setForm(item, 'shortened', clipItem(item, MOST_TOKENS, history, true), 'newest output')
  }
}
