/** Chooses the stages that a reply passes through, by its route, its purpose and the settings. */
import type { Fit } from '../budget/fit.ts'
import type { Settings } from '../config.ts'
import type { HostProfile, Purpose } from '../profile.ts'
import type { ChatRequest, Tool } from '../protocol/chat.ts'
import type { JsonObject } from '../protocol/json.ts'
import { CallAssembler } from '../reply/calls/assembler.ts'
import { CallRepair } from '../reply/calls/repair.ts'
import { ReplyFault } from '../reply/fault.ts'
import type { Findings } from '../reply/findings.ts'
import { Finisher } from '../reply/finisher.ts'
import { Judge } from '../reply/judge.ts'
import { NewParagraph } from '../reply/new-paragraph.ts'
import { Rescuer } from '../reply/rescuer.ts'
import type { Stage } from '../reply/stage.ts'
import { Toolbox } from '../reply/toolbox.ts'
import { Watcher } from '../reply/watcher.ts'
import { isParseError } from '../servers/parse-errors.ts'
import { switches } from '../switches.ts'
import type { Notices } from './notices.ts'
import type { Route } from './route.ts'

export interface StepContext {
  purpose: Purpose
  request: ChatRequest
  route: Route
  profile: HostProfile
  settings: Settings
  notices: Notices
}

export interface Parts {
  rescues: boolean
  mends: boolean
  asksAgain: boolean
}

/** A patched adapter gives calls their IDs, and takes the prefix off again, by itself. */
export const adapterRepairs = ({ repair }: Settings, { skipsAdapter }: Route): boolean =>
  repair && !skipsAdapter && Boolean(switches().adapterLoaded)

export function partsFor({ request, route, purpose, settings }: StepContext): Parts {
  const isOn = settings.repair && route.selfHosted && purpose === 'chat' && !(Number(request.n) > 1)
  // Under a format of the host's own, JSON is the answer.
  const mayCall =
    Boolean(request.tools?.length) && request.tool_choice !== 'none' && !request.response_format
  return {
    rescues: isOn && settings.textCalls && mayCall,
    mends: isOn && settings.mendCalls,
    asksAgain: isOn && settings.askAgain,
  }
}

export const faultOfError = (error: string): ReplyFault | undefined =>
  isParseError(error)
    ? new ReplyFault('server parse error', 'The server could not parse the tool call.')
    : undefined

/** The budget may leave some of the host's tools out, and offer one of its own to fetch them. */
function toolsAddedBy(fit: Fit | undefined, request: ChatRequest): Tool[] {
  const names = new Set(request.tools?.map((tool) => tool.function?.name))
  return fit?.request?.tools?.filter((tool) => !names.has(tool.function?.name)) ?? []
}

interface Reply extends StepContext {
  parts: Parts
  fit: Fit | undefined
  findings: Findings
  /** An earlier reply of this step has left text in the host. */
  afterText: boolean
}

export function stagesFor({
  request,
  route,
  profile,
  settings,
  notices,
  parts,
  fit,
  findings,
  afterText,
}: Reply): Stage[] {
  const stages: Stage[] = [new Watcher(findings)]
  const mayObject =
    fit?.objectTo && fit.report.outcome === 'fitted' && fit.report.purpose === 'chat'
  if (parts.rescues || parts.mends || parts.asksAgain || mayObject) {
    const added = toolsAddedBy(fit, request)
    const toolbox = new Toolbox(
      { ...request, tools: [...(request.tools ?? []), ...added] },
      profile,
    )
    const safely =
      <Answer>(check?: (tool: string, input: JsonObject) => Answer) =>
      (tool: string, input: JsonObject): Answer | undefined =>
        notices.attempt('the budget could not check a call', () => check?.(tool, input))
    const rules = {
      ...parts,
      faultOfError,
      ownTools: added.flatMap((tool) => tool.function?.name ?? []),
      objectTo: safely(fit?.objectTo),
      detourFor: safely(fit?.detourFor),
      lostCall: fit?.lostCall,
      doubtOf: safely(fit?.doubtOf),
      harmOf: safely(fit?.harmOf),
    }
    stages.push(new CallAssembler(findings))
    if (parts.rescues) stages.push(new Rescuer(toolbox, findings))
    stages.push(new Judge(toolbox, rules, findings))
    if (afterText) stages.push(new NewParagraph())
  }
  if (settings.repair && !adapterRepairs(settings, route)) stages.push(new CallRepair())
  if (settings.repair) stages.push(new Finisher())
  return stages
}
