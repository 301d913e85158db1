/** What a conversation holds of one file, how much of that the model can still see, and how to show it again. */
import type { FileUse } from '../../profile.ts'
import { estimateMessage } from '../sizing/estimate.ts'
import { type Item, isOutput, isReadable, isShown, newItem, shownText } from './items.ts'
import { noteOutput } from './records.ts'

export const withSlashes = (path: string): string => path.replaceAll('\\', '/')

const normalised = (path: string): string => withSlashes(path).replace(/(?<=^|\/)\.\//g, '')

export const baseName = (path: string): string => normalised(path).split('/').at(-1) ?? ''

const isAbsolute = (path: string): boolean => /^(?:[a-z]:)?\//i.test(path)

/** A request does not say which folder a relative path starts from. */
export function isSameFile(one: string, other: string): boolean {
  const [short = '', long = ''] = [one, other].map(normalised).sort((a, b) => a.length - b.length)
  return long === short || (isAbsolute(long) && !isAbsolute(short) && long.endsWith(`/${short}`))
}

interface Sighting {
  item: Item
  use: FileUse
}

/** The last time that the model saw or wrote all of a file, and the parts that it has read and changed since. */
function sightingsOf(items: Item[], path: string): Sighting[] {
  const all = items.flatMap((item) => {
    const uses = item.file ? [item.file] : item.verdict === 'done' ? (item.call?.files ?? []) : []
    return uses.filter((use) => isSameFile(use.path, path)).map((use) => ({ item, use }))
  })
  const lastWhole = all.findLastIndex(
    ({ use }) => use.action === 'write' || (use.action === 'read' && !use.isPartial),
  )
  const since = all.slice(Math.max(0, lastWhole))
  const latest = new Map(since.map(({ item }) => [item.call?.key, item]))
  return since.filter(
    ({ item, use }) => use.action !== 'read' || latest.get(item.call?.key) === item,
  )
}

function textOfSighting({ item, use }: Sighting): string {
  if (use.action === 'read') return item.text
  if (use.action === 'write') return use.text
  return use.replacements
    .map(({ from, to }) => `[You have since replaced this:]\n${from}\n[with this:]\n${to}`)
    .join('\n')
}

/** What is written stands in the call, which is shown whole for as long as its result is shown at all. */
function visibleText(sighting: Sighting): string {
  const { item, use } = sighting
  if (use.action !== 'read') return isShown(item) ? textOfSighting(sighting) : ''
  return item.form === 'noted' ? '' : shownText(item)
}

export type Change = Exclude<FileUse, { action: 'read' }>

export const isChange = (use: FileUse): use is Change => use.action !== 'read'

/** Whether a change rests on text that the model once had and the budget has taken away. */
export function isBlind(items: Item[], change: Change): boolean {
  const sightings = sightingsOf(items, change.path)
  const hidden = sightings.filter((sighting) => visibleText(sighting) !== textOfSighting(sighting))
  if (!hidden.length || sightings.every(({ use }) => use.action === 'edit')) return false
  // A file that was just put back shows all that fits.
  const last = sightings.at(-1)?.item
  if (last?.kind === 'recalled' && last.position === items.at(-1)?.position) return false
  if (change.action === 'write') return true
  const visible = sightings.map(visibleText).join('\n')
  return change.replacements.some(
    ({ from }) => !from.trim() || from.split('\n').some((line) => !visible.includes(line.trim())),
  )
}

/** Puts the file's text at the end of the request, where it leaves the server's cache as it was. */
export function recallFile(items: Item[], change: Change): void {
  const sightings = sightingsOf(items, change.path)
  const [first] = sightings
  if (!first) return
  const { path } = first.use
  const heading = `[The text of ${path}, as you last saw it:]\n`
  const body = sightings.map(textOfSighting).join('\n')
  const text = first.item.kind === 'recalled' ? body : heading + body
  for (const { item, use } of sightings)
    if (use.action === 'read' && isOutput(item) && isReadable(item) && item.form !== 'whole')
      noteOutput(item, 'repeats', 'because it appears again below')

  const message = { role: 'user', content: text }
  const firstLine = first.use.action === 'read' ? first.use.firstLine : 1
  const headingLines = first.item.kind === 'recalled' ? 0 : 1
  const facts = {
    kind: 'recalled',
    position: items.at(-1)?.position ?? 0,
    message,
    text,
    worth: 'routine',
    file: { path, action: 'read', firstLine: firstLine - headingLines, isPartial: false },
    isWantedAgain: true,
    sought: change.action === 'edit' ? change.replacements.map(({ from }) => from).join('\n') : '',
  } as const
  items.push(newItem(facts, estimateMessage(message)))
}
