/** What the budget tells the user. */
import type { Loss, Part, Report } from '../budget/report.ts'
import { sum } from '../budget/sizing/estimate.ts'
import { ownCommand } from '../command.ts'
import { settingsFile } from '../paths.ts'
import { STATUS_LOOKALIKE, withoutStatusLookalikes } from '../protocol/error-response.ts'
import { kindNamed } from '../servers/kinds.ts'
import { forShell, withCommas } from '../text.ts'
import type { WindowSource } from './window.ts'

/** Every host's first request goes whole from here. */
export const COMFORTABLE_WINDOW = 32_768

export interface Situation {
  model: string
  /** The name of its kind. */
  server?: string
  /** The kind behind a proxy that answers no questions. */
  hidden?: string
  source?: WindowSource
  trained?: number
}

function suggestedWindow(window: number, needed = 0): number {
  // SGLang's window is a few tokens below the length that it was started with.
  return 2 ** Math.ceil(Math.log2(Math.max(COMFORTABLE_WINDOW, window * 1.01, needed * 1.25)))
}

/** Finding it searches PATH, and advice is worded for every fitted request. */
let command: string | undefined

/** Left to itself, `raise` finds the largest window that runs well. It is told one only if that may be too small. */
function raiseCommand(model: string, window: number): string {
  command ??= ownCommand()
  const size = window > COMFORTABLE_WINDOW ? ` --window ${window}` : ''
  return `${command} raise ${model}${size} --use`
}

export function howToRaise({ model, server, hidden, source }: Situation, window: number): string {
  if (source === 'setting') return `raise the server's window, then "window" in ${settingsFile()}`
  if (source === 'host')
    return "raise the model's window in the host's settings, which is below the server's"
  const kind = kindNamed(server ?? hidden)
  const name = forShell(model, 'MODEL')
  if (server && kind?.canRaise) return `run: ${raiseCommand(name, window)}`
  return kind?.howToRaise?.(window, name) ?? `give the model a window of ${window} on its server`
}

/** The one advice on a window that is too small, as the rest of a sentence. `needed` is what a refused request takes. */
export function howToGetRoom(situation: Situation, window: number, needed = 0): string {
  const { trained = Number.POSITIVE_INFINITY } = situation
  if (Math.max(window * 1.01, needed) > trained) return 'use a model with a longer window'
  return howToRaise(situation, Math.min(trained, suggestedWindow(window, needed)))
}

export function nameOfPart({ kind, name }: Part): string {
  const names: Record<Part['kind'], string> = {
    system: 'the system prompt',
    instructions: 'your instructions (AGENTS.md)',
    tool: `the tool ${name}`,
    skill: `the skill ${name}`,
    message: 'your message',
    history: 'the history',
  }
  return names[kind]
}

const advice = (situation: Situation, window: number): string =>
  `For more room, ${howToGetRoom(situation, window)}`

export const fittingNotice = (situation: Situation, { window, before, after }: Report): string =>
  `fitting requests to the ${withCommas(window)}-token window of ${situation.model} ` +
  `(this one from about ${withCommas(before)} to ${withCommas(after)}). ${advice(situation, window)}`

export function cutNotice(situation: Situation, report: Report | undefined): string {
  if (!report) return `the reply of ${situation.model} was cut at its output limit.`
  const cause = `the reply of ${situation.model} was cut at its limit of ${withCommas(report.reply)} tokens.`
  const byCap = report.after + report.reply < report.window * 0.6
  return `${cause} ${byCap ? "Raise the model's output limit in the host's settings." : advice(situation, report.window)}`
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

export function lossNotice(
  situation: Situation,
  { messages, paste, images }: Loss,
  window: number,
): string {
  const earlier = messages - Number(paste)
  const parts = [
    paste && 'your latest message was cut',
    earlier > 0 && `${counted(earlier, 'earlier message')} of yours had to be cut or left out`,
    images > 0 && `${counted(images, 'image')} had to be left out`,
  ]
  return (
    `${situation.model} does not see all that you sent. To fit its ${withCommas(window)}-token window, ` +
    `${parts.filter(Boolean).join(', and ')}. ${advice(situation, window)}`
  )
}

export const unmatchedPinNotice = (pin: string): string =>
  `pinTools or pinSkills has ${JSON.stringify(pin)}, which matches no tool or skill.`

const stateIt = (): string => `State the real window as "window" in ${settingsFile()}.`

export const truncationNotice = (model: string, reported: number, window: number): string =>
  `the server truncated a request to ${model}: it read only ${withCommas(reported)} tokens of it. ` +
  `That reply was set aside, and requests are now fitted to ${withCommas(window)} tokens.`

export const doubtNotice = (model: string, reported: number): string =>
  `the server may have truncated a request to ${model}: it reports ${withCommas(reported)} tokens, and that could not be checked. ${stateIt()}`

export const holdNotice = (model: string): string =>
  `the server does not tell the window of ${model} and may drop the start of a long request, ` +
  `so a reply is shown only once it is complete and checked. ${stateIt()}`

export const noUsageNotice = (model: string): string =>
  `the server tells neither the window of ${model} nor its usage, so it could drop the start of a request unnoticed. ${stateIt()}`

export const crowdingNotice = (model: string): string =>
  `requests to ${model} share one window on the server, so large ones now wait for each other.`

export const slowServerNotice = (model: string): string =>
  `the server did not tell the window of ${model} in time, so the request went unfitted.`

/** An invisible joiner breaks up lookalikes. It would spoil a pasted command, so such a model is not named in one. */
function safeForHosts(situation: Situation, write: (safe: Situation) => string): string {
  const model = situation.model.search(STATUS_LOOKALIKE) < 0 ? situation.model : 'MODEL'
  return withoutStatusLookalikes(write({ ...situation, model }))
}

/** Avoids the phrases by which hosts recognise an overflow, since they would compact and retry for ever. */
export function refusal(situation: Situation, { window, after, reserve, parts }: Report): string {
  const tools = parts.filter(({ kind }) => kind === 'tool')
  const allTools = sum(tools, (part) => part.after)
  const [largest] = parts.toSorted((a, b) => b.after - a.after)
  const ofTools =
    allTools > (largest?.after ?? 0)
      ? `; the ${tools.length} tools together take ${withCommas(allTools)}`
      : ''
  const blame = largest
    ? ` The largest part is ${nameOfPart(largest)}, at ${withCommas(largest.after)}${ofTools}.`
    : ''
  const needed = after + reserve
  return safeForHosts(
    situation,
    (safe) =>
      `toolcall-guard: nothing was sent. At its smallest this needs about ${withCommas(needed)} tokens with room to reply, ` +
      `and the window holds ${withCommas(window)}.${blame} Make that smaller, or ${howToGetRoom(safe, window, needed)}`,
  )
}

export const secondOverflow = (situation: Situation, window: number | undefined): string =>
  safeForHosts(situation, (safe) => {
    const fitted = window ? `after it was fitted to ${withCommas(window)} tokens` : 'on its own'
    return (
      `toolcall-guard: the server found no room for this even ${fitted}. ` +
      `Send it again to fit it more tightly, or ${howToGetRoom(safe, window ?? 0)}`
    )
  })
