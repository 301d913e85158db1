/** Takes out of an edit the line numbers that the model copied from a read, where the read shows that they are not the file's own. */
import { roleOf } from '../../profile.ts'
import { isJsonObject, type JsonObject, parseObject } from '../../protocol/json.ts'
import type { Toolbox } from '../toolbox.ts'
import { type Listing, listingsOf } from './listings.ts'
import { means } from './synonyms.ts'

interface Line {
  number?: number
  /** Without the number. */
  text: string
  whole: string
}

const MAY_HAVE_NUMBERS = /^ *\d+[:\t →|]/m

function textUnder(
  object: JsonObject,
  meaning: Parameters<typeof means>[1],
): [key: string, text: string] | undefined {
  const found = Object.entries(object).find(
    ([key, value]) => typeof value === 'string' && means(key, meaning),
  )
  return found && [found[0], String(found[1])]
}

function linesOf(text: string, { margin }: Listing): Line[] {
  return text.split('\n').map((whole) => {
    const [prefix = '', digits] = margin.exec(whole) ?? []
    const number = digits === undefined ? undefined : Number(digits)
    return { number, text: whole.slice(prefix.length), whole }
  })
}

const fileTextOf = ({ lines }: Listing): string => `${[...lines.values()].join('\n')}\n`

/** The call's own new text, and that of any edits in a list. */
function textsWrittenBy(input: unknown): string[] {
  if (Array.isArray(input)) return input.flatMap(textsWrittenBy)
  if (!isJsonObject(input)) return []
  const own = textUnder(input, 'newText') ?? textUnder(input, 'content')
  return own ? [own[1]] : Object.values(input).filter(Array.isArray).flatMap(textsWrittenBy)
}

/** The old text's lines, if the listing has each of them under its number. */
function copiedLines(oldText: string, listing: Listing): Line[] | undefined {
  const lines = linesOf(oldText, listing)
  const numbered = lines.filter(({ number }) => number !== undefined)
  const isListed = ({ number = 0, text }: Line): boolean =>
    listing.lines.get(number)?.startsWith(text) ?? false
  const plain = lines.map(({ text }) => text).join('\n')
  if (numbered.length === 0 || !plain.trim() || !numbered.every(isListed)) return undefined
  if (!fileTextOf(listing).includes(plain)) return undefined
  // The model may have put those numbers into the file since it read it.
  const written = listing.laterArguments().flatMap((text) => textsWrittenBy(parseObject(text)))
  return written.some((text) => text.includes(oldText)) ? undefined : lines
}

/** In the new text, a number is a copied one if it counts on from those of the old. */
function withoutContinuedNumbers(newText: string, old: Line[], listing: Listing): string {
  const first = old.find(({ number }) => number !== undefined)?.number ?? 0
  const lines = linesOf(newText, listing)
  const beyond = first + old.length + lines.length
  const continues = ({ number }: Line): boolean =>
    number !== undefined && number >= first && number < beyond
  return lines.map((line) => (continues(line) ? line.text : line.whole)).join('\n')
}

function mendEdit(edit: unknown, listings: () => Listing[]): JsonObject | undefined {
  if (!isJsonObject(edit)) return undefined
  const [oldKey, oldText = ''] = textUnder(edit, 'oldText') ?? []
  if (oldKey === undefined || !MAY_HAVE_NUMBERS.test(oldText)) return undefined
  for (const listing of listings()) {
    if (fileTextOf(listing).includes(oldText)) return undefined
    const old = copiedLines(oldText, listing)
    if (!old) continue
    const mended = { ...edit, [oldKey]: old.map(({ text }) => text).join('\n') }
    const [newKey, newText = ''] = textUnder(edit, 'newText') ?? []
    if (newKey !== undefined) mended[newKey] = withoutContinuedNumbers(newText, old, listing)
    return mended
  }
  return undefined
}

/** Nothing if there are no such numbers. */
export function withoutCopiedNumbers(
  tool: string,
  input: JsonObject,
  toolbox: Toolbox,
): JsonObject | undefined {
  const path = roleOf(toolbox.profile, tool) === 'edit' && textUnder(input, 'file')?.[1]
  if (!path) return undefined
  let found: Listing[] | undefined
  const listings = (): Listing[] => {
    found ??= listingsOf(path, toolbox)
    return found
  }
  let mended = mendEdit(input, listings)
  for (const [key, list] of Object.entries(input)) {
    if (!Array.isArray(list)) continue
    const edits = list.map((edit) => mendEdit(edit, listings) ?? edit)
    if (edits.some((edit, index) => edit !== list[index]))
      mended = { ...(mended ?? input), [key]: edits }
  }
  return mended
}

/** A write of a read's own output. It cannot be mended, since the rest of that output may be in it too. */
export function writesListing(tool: string, input: JsonObject, toolbox: Toolbox): boolean {
  const path = roleOf(toolbox.profile, tool) === 'write' && textUnder(input, 'file')?.[1]
  const content = textUnder(input, 'content')?.[1] ?? ''
  if (!path || !MAY_HAVE_NUMBERS.test(content)) return false
  return listingsOf(path, toolbox).some(
    (listing) =>
      listing.isNumbered &&
      linesOf(content, listing).filter(
        ({ number = 0, text }) => text && listing.lines.get(number) === text,
      ).length > 1,
  )
}
