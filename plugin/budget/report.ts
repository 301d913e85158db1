/** What fills a request, before and after fitting. It holds sizes and names, never text. */

import type { Purpose } from '../profile.ts'
import { textOf } from '../protocol/chat.ts'
import type { Draft } from './draft.ts'
import type { Item } from './history/items.ts'
import { isStub, type Shape } from './preamble/preamble.ts'
import { skillEntry, skillsIn } from './preamble/skills.ts'
import { estimateText, sum } from './sizing/estimate.ts'
import type { Method } from './sizing/prompt-sizer.ts'

export interface Part {
  /** `message` is the user's words in the current turn; `instructions` are AGENTS.md and the like. */
  kind: 'system' | 'instructions' | 'tool' | 'skill' | 'message' | 'history'
  /** Of a tool or skill. */
  name?: string
  before: number
  after: number
}

export interface Report {
  purpose: Purpose
  outcome: 'unchanged' | 'fitted' | 'refused'
  window: number
  /** The prompt's tokens as the host sent it, and as fitted or, if refused, at its smallest. */
  before: number
  after: number
  /** How the size after fitting is known. Parts are estimates, scaled to it. */
  method: Method
  reserve: number
  /** The `max_tokens` sent. */
  reply: number
  parts: Part[]
  reductions: string[]
}

const isInstruction = ({ kind }: Item): boolean => kind === 'instructions'

function estimateParts(draft: Draft): Part[] {
  const { preamble, profile, items, shape } = draft
  const original = preamble.at(0)
  const system = original.system.map(textOf).join('\n\n')
  const skills = skillsIn(original.skillList || system, profile).map(
    (skill): Part => ({
      kind: 'skill',
      name: skill.name,
      before: estimateText(skill.source),
      after: estimateText(skillEntry(skill, shape.skillLevel, preamble.pins.pinSkills)),
    }),
  )
  const inSystem = estimateText(profile.instructionsInSystem?.exec(system)?.[0] ?? '')
  const prompt = ({ textTokens }: Shape, side: 'before' | 'after'): number =>
    Math.max(0, textTokens - inSystem - sum(skills, (skill) => skill[side]))
  const ofItems = (kind: Part['kind'], own: Item[], more = 0): Part => ({
    kind,
    before: more + sum(own, ({ tokens }) => tokens),
    after: more + sum(own, ({ size }) => size),
  })
  const instructions = ofItems('instructions', items.filter(isInstruction), inSystem)
  const message = ofItems('message', [...draft.protectedWords])
  return [
    { kind: 'system', before: prompt(original, 'before'), after: prompt(shape, 'after') },
    instructions,
    ...original.tools.map(
      ({ name, tokens }, index): Part => ({
        kind: 'tool',
        name,
        before: tokens,
        after: shape.tools[index]?.tokens ?? 0,
      }),
    ),
    ...skills,
    message,
    {
      kind: 'history',
      before: draft.originalHistoryTokens - (instructions.before - inSystem) - message.before,
      after: draft.historyTokens - (instructions.after - inSystem) - message.after,
    },
  ]
}

/** `scale` is real tokens for each estimated one. */
export function partsOf(draft: Draft, scale: number): Part[] {
  return estimateParts(draft)
    .filter(({ before }) => before > 0)
    .map((part) => ({
      ...part,
      before: Math.round(part.before * scale),
      after: Math.round(part.after * scale),
    }))
}

export function reductionsOf({ shape, items, withoutTools }: Draft): string[] {
  const ofPreamble = [
    shape.tools.some((tool) => tool.level !== 'original' && !isStub(tool)) && 'tool descriptions',
    shape.promptShortened && 'system prompt',
    shape.skillLevel !== 'original' && 'skill list',
    shape.tools.some(isStub) && 'tool stubs',
    withoutTools && 'tools',
  ]
  return [...new Set([...ofPreamble, ...items.map(({ reduction }) => reduction)])].filter(
    (name) => typeof name === 'string',
  )
}
