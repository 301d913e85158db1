/** Tells how much of a host's own prompt and tools its profile knows, and so can shorten safely. */
import type { HostProfile } from '../../profile.ts'
import { type ChatRequest, isSystem, textOf } from '../../protocol/chat.ts'
import { sum } from '../sizing/estimate.ts'
import { fingerprint, sentencesOf } from './sentences.ts'
import { ToolVersions } from './tools.ts'

export interface Recognition {
  /** From 0 to 1. Paths and what the user added count as unknown. */
  promptShare: number
  knownTools: number
  tools: number
}

export function recognitionOf(
  profile: HostProfile,
  { messages, tools = [] }: ChatRequest,
): Recognition {
  const system = messages.filter(isSystem).map(textOf).join('\n\n')
  const sentences = sentencesOf(system.split(profile.stockPromptEnd)[0] ?? '')
  const known = sentences.filter((sentence) => profile.stockSentences().has(fingerprint(sentence)))
  const length = (texts: string[]): number => sum(texts, (text) => text.length)
  return {
    promptShare: length(known) / Math.max(1, length(sentences)),
    knownTools: tools.filter((tool) => new ToolVersions(tool, profile).isRecognised).length,
    tools: tools.length,
  }
}
