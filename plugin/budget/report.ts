/** What fills a request, before and after fitting. It holds sizes and names, never text. */

import type { Purpose } from '../profile.ts'
import type { Draft } from './draft.ts'
import type { History } from './history/history.ts'
import { type Item, sizeOf } from './history/items.ts'
import { type Pins, unmatched } from './preamble/pins.ts'
import type { Shape } from './preamble/preamble.ts'
import { skillEntries, skillsIn } from './preamble/skills.ts'
import { isDeferred } from './preamble/tools.ts'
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

/** What the model is not shown of what the user said, decided or attached. */
export interface Loss {
  /** Messages and decisions that are cut or left out. */
  messages: number
  /** A message of the current turn is among them. */
  paste: boolean
  images: number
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
  lost?: Loss
  /** The entries of `pinTools` and `pinSkills` that match nothing in the request. */
  unmatchedPins?: string[]
}

const isInstruction = ({ kind }: Item): boolean => kind === 'instructions'

function estimateParts(draft: Draft): Part[] {
  const { preamble, profile, history, shape } = draft
  const { items } = history
  const original = preamble.at(0)
  const system = draft.originalSystem
  const listed = skillsIn(original.skillList || system, profile)
  const entries = skillEntries(listed, preamble.listing(shape.skillLevel))
  const skills = listed.map(
    (skill): Part => ({
      kind: 'skill',
      name: skill.name,
      before: estimateText(skill.source),
      after: estimateText(entries.get(skill) ?? ''),
    }),
  )
  const inSystem = estimateText(profile.instructionsInSystem?.exec(system)?.[0] ?? '')
  const prompt = ({ textTokens }: Shape, side: 'before' | 'after'): number =>
    Math.max(0, textTokens - inSystem - sum(skills, (skill) => skill[side]))
  const ofItems = (kind: Part['kind'], own: Item[], more = 0): Part => ({
    kind,
    before: more + sum(own, ({ tokens }) => tokens),
    after: more + sizeOf(own),
  })
  const instructions = ofItems('instructions', items.filter(isInstruction), inSystem)
  const message = ofItems('message', [...history.current])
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
      before: history.originalTokens - (instructions.before - inSystem) - message.before,
      after: history.tokens - (instructions.after - inSystem) - message.after,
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

export function unmatchedPins(parts: Part[], { pinTools, pinSkills }: Pins): string[] | undefined {
  const namesOf = (kind: Part['kind']): string[] =>
    parts.flatMap((part) => (part.kind === kind ? (part.name ?? []) : []))
  const tools = namesOf('tool')
  if (!tools.length) return undefined
  const entries = [...unmatched(pinTools, tools), ...unmatched(pinSkills, namesOf('skill'))]
  return entries.length ? entries : undefined
}

export function lossIn({ items, current }: History): Loss | undefined {
  const lost = items.filter(({ worth, isCut }) => worth === 'user' && isCut)
  const texts = lost.filter(({ kind }) => kind !== 'image')
  if (!lost.length) return undefined
  return {
    messages: texts.length,
    paste: texts.some((item) => current.has(item)),
    images: lost.length - texts.length,
  }
}

export function reductionsOf({ shape, history: { items }, withoutTools }: Draft): string[] {
  const ofPreamble = [
    shape.tools.some((tool) => tool.level !== 'original' && !isDeferred(tool)) &&
      'tool descriptions',
    shape.promptShortened && 'system prompt',
    shape.skillLevel !== 'original' && 'skill list',
    shape.skillLevel === 'few' && 'skills left out',
    shape.tools.some(isDeferred) && 'deferred tools',
    withoutTools && 'tools',
  ]
  return [...new Set([...ofPreamble, ...items.map(({ reduction }) => reduction)])].filter(
    (name) => typeof name === 'string',
  )
}
