/** Reads and shortens a host's list of skills. A skill that is listed always says what it is for. */
import type { HostForms } from '../../profile.ts'
import { estimateText } from '../sizing/estimate.ts'
import { isPinned } from './pins.ts'
import { firstPhrase, firstSentence } from './sentences.ts'

/** plain: without markup. sentence, phrase: that much of each description. few: only as many skills as fit. */
export type SkillLevel = 'original' | 'plain' | 'sentence' | 'phrase' | 'few'

export interface Skill {
  /** What the model loads it by. */
  name: string
  description: string
  location?: string
  /** The entry as the host wrote it. */
  source: string
}

export interface Listing {
  level: SkillLevel
  forms: HostForms
  pinned: string[]
  /** The tokens that the few may take. */
  room: number
}

const TAGGED_ENTRY = /<skill>.*?<\/skill>/gs
const BULLET_ENTRY = /^- `(.+?)`: ?(.*)$/gm

const field = (entry: string, tag: string): string | undefined =>
  new RegExp(`<${tag}>(.*?)</${tag}>`, 's').exec(entry)?.[1]

export function skillsIn(text: string, forms: HostForms): Skill[] {
  const entries = forms.skillList.exec(text)?.[1] ?? ''
  const tagged = (entries.match(TAGGED_ENTRY) ?? []).map((source) => ({
    name: field(source, 'id') ?? field(source, 'name') ?? '',
    description: field(source, 'description') ?? '',
    location: field(source, 'location'),
    source,
  }))
  if (tagged.length) return tagged
  return [...entries.matchAll(BULLET_ENTRY)].map(([source, name = '', description = '']) => ({
    name,
    description,
    source,
  }))
}

const loaderOf = ({ toolRoles }: HostForms): string | undefined =>
  Object.keys(toolRoles).find((tool) => toolRoles[tool] === 'skill')

export function skillEntry(skill: Skill, { level, forms, pinned }: Listing): string {
  if (level === 'original') return skill.source
  const isWhole = level === 'plain' || isPinned(skill.name, pinned)
  const shorten = level === 'sentence' ? firstSentence : firstPhrase
  // Without a tool for skills, the model loads one by reading its file.
  const location = skill.location && !loaderOf(forms) ? ` (${skill.location})` : ''
  return `- ${skill.name}${location}: ${isWhole ? skill.description : shorten(skill.description)}`
}

/** The entry of each skill that is listed. */
export function skillEntries(skills: Skill[], listing: Listing): Map<Skill, string> {
  const entries = new Map<Skill, string>()
  let left = listing.level === 'few' ? listing.room : Number.POSITIVE_INFINITY
  for (const skill of skills) {
    const entry = skillEntry(skill, listing)
    left -= estimateText(entry)
    if (left >= 0 || isPinned(skill.name, listing.pinned)) entries.set(skill, entry)
  }
  return entries
}

export function shortenSkillList(text: string, listing: Listing): string {
  const skills = listing.level === 'original' ? [] : skillsIn(text, listing.forms)
  if (!skills.length) return text
  const entries = skillEntries(skills, listing)
  const tool = loaderOf(listing.forms)
  const unlisted = skills.length - entries.size
  const list = [
    `When a task fits one of these skills, first ${tool ? `load it with the ${tool} tool` : 'read its file'}, then follow it.`,
    ...(tool ? [] : ["Paths in a skill start from that file's folder."]),
    '<available_skills>',
    ...entries.values(),
    ...(unlisted ? [`[${unlisted} more are listed once the user names them.]`] : []),
    '</available_skills>',
  ].join('\n')
  return text.replace(listing.forms.skillList, () => list)
}
