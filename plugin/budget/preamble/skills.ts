/** Reads and shortens a host's list of skills. */
import type { HostProfile } from '../../profile.ts'
import { firstSentence } from './sentences.ts'

export type SkillLevel = 'original' | 'plain' | 'sentence' | 'name'

export interface Skill {
  name: string
  description: string
  /** The entry as the host wrote it. */
  source: string
}

const ENTRY_FORMS = [
  /<skill>\s*<name>(.*?)<\/name>\s*<description>(.*?)<\/description>.*?<\/skill>/gs,
  /^- `(.+?)`: ?(.*)$/gm,
]

export function skillsIn(text: string, profile: HostProfile): Skill[] {
  const entries = profile.skillList.exec(text)?.[1] ?? ''
  const matches =
    ENTRY_FORMS.map((form) => [...entries.matchAll(form)]).find((found) => found.length) ?? []
  return matches.map(([source, name = '', description = '']) => ({ name, description, source }))
}

export function skillEntry(skill: Skill, level: SkillLevel, pinned: string[]): string {
  if (level === 'original') return skill.source
  const whole = level === 'plain' || pinned.includes(skill.name)
  if (level === 'name' && !whole) return `- ${skill.name}`
  return `- ${skill.name}: ${whole ? skill.description : firstSentence(skill.description)}`
}

export function shortenSkillList(
  text: string,
  level: SkillLevel,
  profile: HostProfile,
  pinned: string[],
): string {
  const skills = level === 'original' ? [] : skillsIn(text, profile)
  if (!skills.length) return text
  const list = [
    'When a task fits one of these skills, first load it with the skill tool, then follow it.',
    '<available_skills>',
    ...skills.map((skill) => skillEntry(skill, level, pinned)),
    '</available_skills>',
  ].join('\n')
  return text.replace(profile.skillList, () => list)
}
