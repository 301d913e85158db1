/** Removes what says nothing new: repeats, superseded instructions and the reasoning of earlier steps. */
import type { HostForms } from '../../profile.ts'
import { estimateReasoning } from '../sizing/estimate.ts'
import type { History } from './history.ts'
import { type Item, isShown, setForm, shownText } from './items.ts'
import { noteOutput } from './records.ts'
import { withoutThinking } from './worth.ts'

export function dropReasoning(item: Item): void {
  if (item.message.role !== 'assistant' || item.form !== 'whole') return
  const said = withoutThinking(item.text)
  if (estimateReasoning(item.message) || said !== item.text)
    setForm(item, 'shortened', said, 'reasoning')
}

/** A text without its copies of the instruction files that are `replaced`. */
export function withoutFiles(
  text: string,
  replaced: ReadonlySet<string>,
  forms: HostForms,
): string {
  const stale = (forms.instructionFiles?.(text) ?? []).filter(({ path }) => replaced.has(path))
  return stale.reduce((rest, { section }) => rest.replace(section, ''), text)
}

/** Keeps the latest copy of each instruction file, and returns the paths of those that the history holds. */
export function dropSupersededInstructions({ items, forms }: History): Set<string> {
  const replaced = new Set<string>()
  for (const item of items.toReversed()) {
    if (item.kind !== 'instructions' || !isShown(item)) continue
    const text = shownText(item)
    const files = forms.instructionFiles?.(text) ?? []
    const rest = withoutFiles(text, replaced, forms)
    const isAllStale = files.every(({ path }) => replaced.has(path))
    // What is left may be only the host's frame, or other news that came with the file.
    const isEmpty = isAllStale && !/\w/.test(rest.replace(/<.*?>/g, ''))
    if (rest !== text)
      setForm(item, isEmpty ? 'gone' : 'shortened', isEmpty ? '' : rest, 'old instructions')
    for (const { path, isDiff } of files) if (!isDiff) replaced.add(path)
  }
  return replaced
}

/** Items with one key say the same, or the later replaces the earlier. */
function keyOf({ kind, text, call, worth }: Item): string | undefined {
  if (kind === 'skills') return kind
  if (kind === 'context') return `${kind} ${/^\S*/.exec(text)?.[0]}`
  if (kind === 'instructions') return text
  return call && worth === 'routine' ? `${call.key} ${text}` : undefined
}

export function dropLeftovers({ items, newest }: History): void {
  const later = new Set<string>()
  for (const item of items.toReversed()) {
    if (!isShown(item)) continue
    if (!newest.has(item)) dropReasoning(item)
    const key = item.form === 'noted' ? undefined : keyOf(item)
    if (key === undefined) continue
    if (!later.has(key)) later.add(key)
    else if (item.call) noteOutput(item, 'repeats', 'because the same output appears again below')
    else setForm(item, 'gone', '', 'repeats')
  }
}
