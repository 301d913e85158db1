/** Gives a new value to the setting that the user names. */
import { soleBest, stemsIn } from '../terms.ts'
import { occurrencesOf, spliced } from './occurrences.ts'
import type { Wanted } from './wanted.ts'

const ASSIGNMENT =
  /^(?<key>[\w\p{Script=Han}"' \t.@/-]+?)\s*(?:==?|[:：])\s*(?<quote>["']?)(?<value>[^\s"'{[(][^"'{}[\]()]*?)\k<quote>[,;]?(?:\s+(?:#|\/\/).*)?\s*$/du
const INLINE_PAIR = /"(?<key>[^"]+)": *"?(?<value>[^\s",{}[\]][^",{}]*?)(?=[",]| *\})/dg
const ELEMENT = /<(?<key>title|h1)\b[^>]*>(?<value>[^<]+)</d
const HEADING = /^# (?<value>.+)/d
const LONGEST_LINE = 300
/** No short message picks one out of more. */
export const MOST_PLACES = 50

const SEVERAL = /\b(?:both|all)\b|都|两个|所有|全部/i
const KEYWORDS = /\b(?:export|const|let|var|final|static)\b/g
/** People leave these out when they name a setting. */
const UNSPOKEN = new Set(
  stemsIn(
    'max default num count size limit enable enabled allow use is show mode per in ms sec secs seconds minutes hours days',
  ),
)
const SWITCHES = [
  ['true', 'false'],
  ['True', 'False'],
  ['on', 'off'],
  ['yes', 'no'],
]
const MEASURE = /^([~^v]?)(\d[\d.:]*)([a-z%]*)$/i
const UNITS: [said: RegExp, written: RegExp][] = [
  [/^(?:ms|milli\w*|毫秒)$/i, /ms\b|milli/i],
  [/^(?:s|secs?|seconds?|秒.?)$/i, /sec|\ds\b|_s\b|^(?!.*(?:ms\b|milli|min|hour|day|000))/i],
  [/^(?:mins?|minutes?|分钟)$/i, /min|\dm\b|分钟/i],
  [/^(?:hours?|小时)$/i, /hour|\dh\b|小时/i],
  [/^(?:days?|天.?)$/i, /day|\dd\b|天/i],
  [/^(?:weeks?|months?|years?|percent|[kmg]i?b|[周年月号日点万千半].?|个月)$/i, /(?!)/],
]

/** The words about one change, and all the words about the file. */
export interface Said {
  words: string
  context: string
}

interface Setting {
  line: number
  key: string
  value: string
  at: number
}

function settingOn(text: string, line: number, path: string): Setting[] {
  if (text.length > LONGEST_LINE) return []
  const heading = line === 0 && path.endsWith('.md') ? HEADING.exec(text) : null
  const inline = /\{.*\}/.test(text) ? [...text.matchAll(INLINE_PAIR)] : []
  const found = inline.length ? inline : [heading ?? ELEMENT.exec(text) ?? ASSIGNMENT.exec(text)]
  return found.flatMap((match) => {
    const { key = 'h1', value } = match?.groups ?? {}
    const at = match?.indices?.groups?.value?.[0]
    const name = key === 'h1' ? 'heading' : key.replace(KEYWORDS, '').replace(/["']/g, '').trim()
    return value && at !== undefined ? { line, key: name, value, at } : []
  })
}

/** With no other title, the heading is that. */
export function settingsIn(lines: string[], path: string): Setting[] {
  const all = lines.flatMap((text, line) => settingOn(text, line, path))
  const headings = all.some(({ key }) => key === 'title')
    ? []
    : all.filter(({ key }) => key === 'heading')
  return [...all, ...headings.map((heading) => ({ ...heading, key: 'title' }))]
}

export const opensBlock = (line = ''): boolean => /^\[.*\]$|^[^=(]*[:{[]\s*$/.test(line)

/** The line that opens the block or the section in which a line stands. */
export function sectionOf(lines: string[], line: number): string {
  const [own, inner] = lines[line]?.split('{') ?? []
  if (own && inner) return own
  const depthOf = (text = ''): number => text.search(/\S/)
  const depth = depthOf(lines[line])
  const opens = (text: string): boolean =>
    /^\[.*\]$/.test(text) || (depthOf(text) >= 0 && depthOf(text) < depth)
  return lines.slice(0, line).findLast(opens) ?? ''
}

/** A value in other units than its line's would be off by a factor. */
export const suitsUnit = ({ next }: Wanted, line: string): boolean =>
  line.toLowerCase().includes(next.toLowerCase()) ||
  (UNITS.find(([said]) => said.test(next))?.[1].test(line) ?? true)

/** The new value as the file writes such values. Nothing if it is of another type. */
function inFormOf(old: string, wanted: string): string | undefined {
  const [oldPair, newPair] = [old, wanted].map((each) =>
    SWITCHES.find((pair) => pair.includes(each)),
  )
  if (oldPair || newPair) return newPair && oldPair?.[newPair.indexOf(wanted)]
  const [was, is] = [MEASURE.exec(old), MEASURE.exec(wanted)]
  if (!was || !is) return was || is ? undefined : wanted
  return is[3] && !was[3] ? undefined : `${is[1] || was[1]}${is[2]}${is[3] || was[3]}`
}

export function withSettingChanged(
  { words, context }: Said,
  wanted: Wanted,
  lines: string[],
  path: string,
): string[] | undefined {
  const said = new Set(
    stemsIn(words.replace(wanted.value, ' ').replace(/\bh1\b|headline/i, 'heading')),
  )
  const inContext = new Set(stemsIn(context))
  const isSaid = (stem: string): boolean =>
    said.has(stem) || (/\P{ASCII}/u.test(stem) && words.includes(stem))
  const named = settingsIn(lines, path).filter(({ key }) => {
    const stems = stemsIn(key)
    return (
      stems.some((stem) => isSaid(stem) && (!UNSPOKEN.has(stem) || stems.every(isSaid))) &&
      stems.every((stem) => isSaid(stem) || UNSPOKEN.has(stem))
    )
  })
  const suited = named.filter(({ value }) => inFormOf(value, wanted.value))
  if (suited.length > MOST_PLACES) return undefined
  const spelled = suited.filter(({ key }) => occurrencesOf(key, words).length)
  if (new Set(spelled.map(({ key }) => key)).size > 1 || SEVERAL.test(words)) return undefined
  const setting = soleBest(suited, ({ key, line }) => {
    const stems = stemsIn(key)
    const section = stemsIn(sectionOf(lines, line))
    const inSection = section.some(isSaid) ? 3 : section.some((stem) => inContext.has(stem)) ? 2 : 0
    return stems.filter(isSaid).length * 2 + inSection + Number(stems.every(isSaid))
  })
  const text = lines[setting?.line ?? -1]
  const value = setting && inFormOf(setting.value, wanted.value)
  if (!setting || !text || !value || !suitsUnit(wanted, text)) return undefined
  return lines.with(setting.line, spliced(text, setting.at, setting.value, value))
}
