/** Opens each request to one window as a draft, with the reductions that its conversation already had. */
import type { HostProfile } from '../profile.ts'
import { type ChatRequest, textOf } from '../protocol/chat.ts'
import { choicesAt, Draft } from './draft.ts'
import type { BudgetSettings } from './fit.ts'
import { isSmall } from './guide/layout.ts'
import { History } from './history/history.ts'
import { latestSkillList } from './history/items.ts'
import { readItems } from './history/read.ts'
import { Memory, type Wanted } from './memory.ts'
import { mentionedTools, wordsSaid } from './mentions.ts'
import { showWanted } from './objections.ts'
import { isPinned } from './preamble/pins.ts'
import { leadingSystem, Preamble } from './preamble/preamble.ts'
import { skillsIn } from './preamble/skills.ts'
import type { Source } from './preamble/texts.ts'
import { Recent } from './recent.ts'
import { estimateText } from './sizing/estimate.ts'
import type { PromptSizer } from './sizing/prompt-sizer.ts'

export const PREAMBLE_SHARE = 0.4
/** The preamble may pass its share by this much, so that each tool and skill still says what it is for. */
const GENTLE_EXCESS = 1.25
const PREAMBLE_CHARACTERS = 8_000_000

export interface OpenDraft {
  draft: Draft
  /** No earlier request had this conversation and this preamble. */
  isNew: boolean
  /** A tool or a file was added because the model's last reply needed it. */
  showsMore: boolean
  /** The room that the conversation's last reply was given. */
  lastReply: number | undefined
  remember(reply: number, wanted: Wanted): void
}

export class Drafts {
  readonly window: number
  readonly forTiny: boolean
  private readonly profile: HostProfile
  private readonly settings: BudgetSettings
  private readonly memory = new Memory()
  private readonly preambles = new Recent<{ key: string; preamble: Preamble }>(PREAMBLE_CHARACTERS)

  constructor(profile: HostProfile, settings: BudgetSettings, window: number, forTiny: boolean) {
    this.forTiny = forTiny
    this.profile = profile
    this.settings = settings
    this.window = window
  }

  async open(request: ChatRequest, sizer: PromptSizer): Promise<OpenDraft> {
    const { profile, window } = this
    const purpose = profile.purposeOf(request)
    const memory = purpose === 'chat' ? this.memory : new Memory()
    const system = leadingSystem(request.messages)
    const messages = request.messages.slice(system.length)
    const { keys, known, earlier, items } = memory.recall(messages)
    const wanted = known === earlier?.keys.length ? earlier.wanted : undefined
    if (wanted) showWanted(items, wanted)
    readItems(items, messages, known, { forms: profile, imageTokens: this.settings.imageTokens })
    const history = new History(items, profile, window, purpose)

    const source = {
      system,
      tools: request.tools ?? [],
      skillList: latestSkillList(items)?.text ?? '',
    }
    const keepsAside = this.wantsAside(history)
    let preamble = await this.preambleOf(source, request, sizer, keepsAside)
    const named = this.skillsNamed(source, preamble, history)
    if (named.length) preamble = await this.preambleOf(source, request, sizer, keepsAside, named)

    const isNew = earlier?.preamble !== preamble
    const choices = earlier && !isNew ? earlier.choices : choicesAt(preamble.settledDepth ?? 0)
    const draft = new Draft({ request, profile, purpose, preamble, history, choices })
    return {
      draft,
      isNew,
      showsMore: Boolean(wanted?.tools.length || wanted?.changes.length),
      lastReply: earlier?.reply,
      remember: (reply, wantedNext) =>
        memory.keep({ keys, items, preamble, choices: draft.choices, reply, wanted: wantedNext }),
    }
  }

  private wantsAside(history: History): boolean {
    const { cue, tool } = this.profile.aside ?? {}
    if (!cue || !isSmall(this.window)) return false
    if (history.textsOf('words').some((words) => cue.test(words))) return true
    return (
      tool !== undefined &&
      (isPinned(tool, this.settings.pinTools) ||
        mentionedTools(history.items, [tool]).includes(tool))
    )
  }

  /** The skills that the user has named, if the list may come to leave some out. They are then pinned. */
  private skillsNamed(
    { system, skillList }: Source,
    preamble: Preamble,
    { items }: History,
  ): string[] {
    const skills = skillsIn(skillList || system.map(textOf).join('\n\n'), this.profile)
    if (!preamble.mayLeaveOut(skills)) return []
    const said = wordsSaid(items)
    return skills.map(({ name }) => name).filter((name) => said.has(name))
  }

  private async preambleOf(
    source: Source,
    request: ChatRequest,
    sizer: PromptSizer,
    keepsAside: boolean,
    namedSkills: string[] = [],
  ): Promise<Preamble> {
    const { pinTools, pinSkills } = this.settings
    const pins = { pinTools, pinSkills: [...pinSkills, ...namedSkills] }
    const key = JSON.stringify([source, keepsAside, namedSkills])
    const preamble =
      this.preambles.values.find((known) => known.key === key)?.preamble ??
      new Preamble(source, this.profile, pins, this.window, keepsAside, this.forTiny)
    this.preambles.add({ key, preamble }, key.length, (old) => old.key === key)
    preamble.settledDepth ??= await this.settle(preamble, request, sizer)
    return preamble
  }

  /** The depth at which the preamble takes its share of the window. The user's instructions come on top. */
  private async settle(
    preamble: Preamble,
    request: ChatRequest,
    sizer: PromptSizer,
  ): Promise<number> {
    const { system, tokens, skillList } = preamble.at(0)
    const instructions = this.profile.instructionsInSystem?.exec(system.map(textOf).join('\n\n'))
    const share = Math.floor(this.window * PREAMBLE_SHARE) + estimateText(instructions?.[0] ?? '')
    const messages = [...system, { role: 'user', content: skillList || '.' }]
    const leanDepth = isSmall(this.window) ? preamble.leanDepth : 0
    // A small model does better with our short prompt, even where the host's own would fit.
    const staysWhole =
      !preamble.at(leanDepth).promptShortened &&
      (await sizer.isWithin({ ...request, messages }, tokens, share))
    if (staysWhole) return 0
    const estimate = share / sizer.scale
    return Math.max(
      leanDepth,
      preamble.gentleDepthFor(preamble.isLeanest ? 0 : estimate, 1),
      preamble.depthFor(estimate * GENTLE_EXCESS),
    )
  }
}
