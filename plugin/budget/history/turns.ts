/** Shortens earlier turns: the user's words, the model's answers, and a transcript quoted for compaction. */

import { estimateText, MESSAGE_OVERHEAD, sum } from '../sizing/estimate.ts'
import { clipProse, fairShare } from './clip.ts'
import { type Item, isShown, setForm } from './items.ts'

/** Below this a clipped text is mostly its note, and is better left out. */
const SMALLEST_CLIP = 90

/** How many of the oldest must go, and the size that each of the rest may keep. */
function shareOut(sizes: number[], total: number): { dropped: number; share: number } {
  let dropped = 0
  let least = sum(sizes, (size) => Math.min(size, SMALLEST_CLIP))
  while (dropped < sizes.length && least > total)
    least -= Math.min(sizes[dropped++] as number, SMALLEST_CLIP)
  return { dropped, share: fairShare(sizes.slice(dropped), total) }
}

/** Clips the longest first, so that one paste goes before many short requests, then drops the oldest. */
export function shrinkTurns(turns: Item[], total: number, reduction: string): void {
  const shown = turns.filter(isShown)
  const { dropped, share } = shareOut(
    shown.map(({ size }) => size),
    total,
  )
  for (const [index, item] of shown.entries()) {
    if (index < dropped) setForm(item, 'gone', '', reduction)
    else if (item.size > share)
      setForm(item, 'edited', clipProse(item.text, share - MESSAGE_OVERHEAD), reduction)
  }
}

/** A transcript marks each entry as `[Speaker]: `. What the user said gets up to half of the room. */
export function shrinkTranscript(transcript: string, total: number): string {
  if (estimateText(transcript) <= total) return transcript
  const entries = transcript
    .split(/\n+(?=\[(?:User|Assistant|Tool)[a-z ]*\]: )/)
    .map((text) => ({ text, size: estimateText(text) + 1 }))
  const byUser = entries.filter(({ text }) => text.startsWith('[User]'))
  const deeds = entries.filter(({ text }) => !/^\[(?:User|Assistant reasoning)\]/.test(text))
  const note = '[Parts of this conversation were removed to fit the context window.]'

  const kept = new Map<object, string>()
  const keep = (group: typeof entries, room: number): number => {
    const { dropped, share } = shareOut(
      group.map(({ size }) => size),
      room,
    )
    for (const entry of group.slice(dropped)) kept.set(entry, clipProse(entry.text, share - 1))
    return sum(group.slice(dropped), ({ size }) => Math.min(size, share))
  }
  const room = total - estimateText(note)
  const spent = keep(byUser, Math.max(room / 2, room - sum(deeds, ({ size }) => size)))
  keep(deeds, room - spent)
  return [note, ...entries.flatMap((entry) => kept.get(entry) ?? [])].join('\n')
}
