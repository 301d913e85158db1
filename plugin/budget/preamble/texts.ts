/** Smaller versions of the system messages and the skill list. */
import type { HostProfile } from '../../profile.ts'
import { type Message, type Tool, textOf } from '../../protocol/chat.ts'
import { estimateText, MESSAGE_OVERHEAD, sum } from '../sizing/estimate.ts'
import { withoutStock } from './sentences.ts'
import { type Listing, type SkillLevel, shortenSkillList } from './skills.ts'

export interface Source {
  /** The leading system messages. */
  system: Message[]
  tools: Tool[]
  /** The skill list, when the host sends it as a message of its own. */
  skillList: string
}

export interface Text {
  promptShortened: boolean
  skillLevel: SkillLevel
  system: Message[]
  skillList: string
  /** Of the system messages and the skill list. */
  textTokens: number
}

export type PromptLevel = 'original' | 'short' | 'bare'

export class TextVersions {
  private readonly source: Source
  private readonly profile: HostProfile
  private readonly original: string
  private readonly withoutAside: string | undefined
  private brief: string | undefined

  constructor(source: Source, profile: HostProfile, mayDropAside: boolean) {
    this.source = source
    this.profile = profile
    this.original = source.system.map(textOf).join('\n\n')
    this.withoutAside = mayDropAside ? profile.aside?.without(this.original) : undefined
  }

  /** A shortened prompt lacks the host's aside. */
  get dropsAside(): boolean {
    return this.withoutAside !== undefined
  }

  at(level: PromptLevel, listing: Listing): Text {
    const { original, source } = this
    const prompt = level === 'original' ? original : this.shortened(level)
    const content = shortenSkillList(prompt, listing)
    const skillList = shortenSkillList(source.skillList, listing)
    return {
      promptShortened: prompt !== original,
      skillLevel: content === prompt && skillList === source.skillList ? 'original' : listing.level,
      system:
        content === original
          ? source.system
          : [{ role: source.system[0]?.role ?? 'system', content }],
      skillList,
      textTokens: sum([content, skillList], (text) =>
        text ? MESSAGE_OVERHEAD + estimateText(text) : 0,
      ),
    }
  }

  private shortened(level: PromptLevel): string {
    const { withoutAside, original, profile } = this
    this.brief ??= this.withBriefPrompt(withoutAside ?? original)
    return profile.shortenDeclarations?.(this.brief, level === 'bare' ? 0 : 1) ?? this.brief
  }

  private withBriefPrompt(system: string): string {
    const { profile, source } = this
    const end = system.search(profile.stockPromptEnd)
    const rest = end > 0 ? withoutStock(system.slice(0, end), profile.stockSentences()) : undefined
    if (rest === undefined) return system
    const tools = new Set(source.tools.flatMap((tool) => tool.function?.name ?? []))
    return [profile.briefPrompt(tools), rest, system.slice(end)].filter(Boolean).join('\n')
  }
}
