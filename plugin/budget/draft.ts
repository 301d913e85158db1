/** One request on its way to fitting: the preamble at some depth, and the history as reduced so far. */
import { type HostProfile, type Purpose, type ToolRole, toolWithRole } from '../profile.ts'
import { type ChatRequest, textOf } from '../protocol/chat.ts'
import { isJsonObject } from '../protocol/json.ts'
import { inOrderOfUse, isSmall, toolGuide } from './guide/layout.ts'
import { MOVE_TOOLS } from './guide/moves.ts'
import type { History } from './history/history.ts'
import { type Item, type Kind, sizeOf } from './history/items.ts'
import { withoutFiles } from './history/leftovers.ts'
import { renderItems } from './history/render.ts'
import { mentionedTools } from './mentions.ts'
import { offeredTools } from './preamble/deferred.ts'
import type { Preamble, Shape } from './preamble/preamble.ts'
import { isDeferred } from './preamble/tools.ts'
import { estimateJson, estimateText } from './sizing/estimate.ts'

/** Restored tool definitions may take this much of the window on top of the preamble's share. */
const RESTORED_SHARE = 0.2

const MOVE_TOOLS_TOKENS = estimateJson(MOVE_TOOLS)

/** What has been settled for a conversation. It holds for the requests that follow. */
export interface Choices {
  depth: number
  /** Deferred tools are restored if they were mentioned from this message on. */
  mentionsFrom: number
  /** Restored tools lose the descriptions of their parameters. */
  restoresTersely: boolean
  /** The instruction files whose copy in the system message is out of date. */
  staleFiles: ReadonlySet<string>
}

export const choicesAt = (depth: number): Choices => ({
  depth,
  mentionsFrom: 0,
  restoresTersely: false,
  staleFiles: new Set(),
})

export interface DraftInput {
  request: ChatRequest
  profile: HostProfile
  purpose: Purpose
  preamble: Preamble
  history: History
  choices: Choices
}

function forcedTool({ tool_choice: choice }: ChatRequest): string[] {
  return isJsonObject(choice) && isJsonObject(choice.function) ? [String(choice.function.name)] : []
}

export class Draft {
  readonly request: ChatRequest
  readonly profile: HostProfile
  readonly purpose: Purpose
  readonly preamble: Preamble
  readonly history: History
  /** The conversation that a request for a summary quotes, once that has been cut. */
  quoted: History | undefined
  withoutTools = false
  private settled: Choices
  private folders: string[] | undefined
  private readonly shapes = new Map<number, Shape>()

  constructor({ request, profile, purpose, preamble, history, choices }: DraftInput) {
    this.request = request
    this.profile = profile
    this.purpose = purpose
    this.preamble = preamble
    this.history = history
    this.settled = choices
  }

  get choices(): Readonly<Choices> {
    return this.settled
  }

  choose(changes: Partial<Choices>): void {
    this.settled = { ...this.settled, ...changes }
    this.shapes.clear()
  }

  shapeAt(depth: number): Shape {
    const shape = this.shapes.get(depth) ?? this.withMentionedTools(this.withoutStaleFiles(depth))
    this.shapes.set(depth, shape)
    return this.withoutTools ? { ...shape, tools: [], tokens: shape.textTokens } : shape
  }

  get shape(): Shape {
    return this.shapeAt(this.choices.depth)
  }

  /** The request is laid out for a small model. One whose preamble needs no shortening is left as it is. */
  get isGuided(): boolean {
    return isSmall(this.history.window) && this.purpose === 'chat' && this.choices.depth > 0
  }

  get toolNames(): string[] {
    return this.request.tools?.flatMap((tool) => tool.function?.name ?? []) ?? []
  }

  toolFor(role: ToolRole): string | undefined {
    return toolWithRole(this.profile, role, this.request.tools)
  }

  /** The system messages as the host wrote them. */
  get originalSystem(): string {
    return this.preamble.at(0).system.map(textOf).join('\n\n')
  }

  /** Nothing if the host does not tell it. */
  get workingFolder(): string | undefined {
    this.folders ??= [this.originalSystem, ...this.history.textsOf('context')].flatMap(
      (text) => this.profile.workingFolder?.(text) ?? [],
    )
    return this.folders.at(-1)
  }

  get offersMoves(): boolean {
    return (
      this.isGuided &&
      Boolean(this.toolFor('shell') && this.toolFor('write') && this.workingFolder) &&
      !MOVE_TOOLS.some((tool) => this.toolNames.includes(tool.function?.name ?? ''))
    )
  }

  private get guideTokens(): number {
    return estimateText(this.guide) + (this.offersMoves ? MOVE_TOOLS_TOKENS : 0)
  }

  private get guide(): string {
    return this.isGuided ? toolGuide(this.toolNames, this.profile) : ''
  }

  get tokens(): number {
    return this.shape.tokens + this.history.tokens + this.guideTokens
  }

  /** What the history may take of `budget`, beside its fixed part. */
  roomIn(budget: number): number {
    return budget - this.shape.tokens - this.history.fixedTokens - this.guideTokens
  }

  /** What some items may take of `budget`, if all else stays as it is. */
  leftFor(items: Iterable<Item>, budget: number): number {
    return budget - this.tokens + sizeOf(items)
  }

  get isUnchanged(): boolean {
    return (
      this.shape.tokens === this.preamble.at(0).tokens &&
      this.choices.depth === 0 &&
      this.history.items.every(({ form, kind }) => form === 'whole' && kind !== 'recalled')
    )
  }

  render(): ChatRequest {
    if (this.isUnchanged) return this.request
    const { system, skillList, tools } = this.shape
    const asStanding = this.isGuided ? this.profile.asStanding : undefined
    const { standing, messages } = renderItems(this.history.items, skillList, asStanding)
    const textsOf = (wanted: Kind): string[] =>
      standing.flatMap(({ kind, text }) => (kind === wanted ? text : []))
    // What stands last weighs most.
    const texts = [
      ...textsOf('context'),
      ...system.map(textOf),
      ...textsOf('skills'),
      ...textsOf('instructions'),
      this.guide,
    ].filter(Boolean)
    const leading =
      texts.length > Math.min(1, system.length)
        ? [{ role: system[0]?.role ?? 'system', content: texts.join('\n\n') }]
        : system
    const fitted = { ...this.request, messages: [...leading, ...messages] }
    if (this.withoutTools) return { ...fitted, tools: undefined, tool_choice: undefined }
    if (!this.request.tools) return fitted
    // A tiny model loads deferred tools at random, and each costs the server its cache.
    const shown = this.preamble.isLeanest ? tools.filter((tool) => !isDeferred(tool)) : tools
    const offered = offeredTools(shown, this.offersMoves ? MOVE_TOOLS : [])
    return { ...fitted, tools: this.isGuided ? inOrderOfUse(offered, this.profile) : offered }
  }

  private withoutStaleFiles(depth: number): Shape {
    const shape = this.preamble.at(depth)
    const { staleFiles } = this.choices
    const [first] = shape.system
    if (!first || !staleFiles.size) return shape
    const before = shape.system.map(textOf).join('\n\n')
    const content = withoutFiles(before, staleFiles, this.profile)
    const saved = estimateText(before) - estimateText(content)
    if (!saved) return shape
    const system = [{ role: first.role, content }]
    return { ...shape, system, textTokens: shape.textTokens - saved, tokens: shape.tokens - saved }
  }

  private withMentionedTools(shape: Shape): Shape {
    if (!shape.tools.some(isDeferred)) return shape
    const { mentionsFrom, restoresTersely } = this.choices
    const { items, window } = this.history
    const mentioned = mentionedTools(
      items.filter(({ position }) => position >= mentionsFrom),
      shape.tools.map(({ name }) => name),
    )
    const allowance = restoresTersely ? 0 : window * RESTORED_SHARE
    return this.preamble.restore(shape, [...forcedTool(this.request), ...mentioned], allowance)
  }
}
