/** What the budget tells the user. */

import type { Part, Report } from '../budget/report.ts'
import { sum } from '../budget/sizing/estimate.ts'
import { settingsFile } from '../paths.ts'
import type { Server } from '../servers/server.ts'
import { forShell, withCommas } from '../text.ts'
import type { WindowSource } from './window.ts'

/** Hosts search an error's text for these statuses, even inside other numbers, and then retry or blame the key. */
const STATUS_LOOKALIKE = /429|50[0234]|524|\b40[13]\b/g

/** Both hosts' first requests go whole from here. */
export const COMFORTABLE_WINDOW = 32_768

export interface Situation {
  model: string
  server?: Server['kind']
  source?: WindowSource
}

export function suggestedWindow(window: number, needed = 0): number {
  // SGLang's window is a few tokens below the length that it was started with.
  return 2 ** Math.ceil(Math.log2(Math.max(COMFORTABLE_WINDOW, window * 1.01, needed * 1.25)))
}

export const raiseCommand = (model: string, window: number): string =>
  `toolcall-guard raise ${forShell(model, 'MODEL')} --window ${window}`

export function howToRaise({ model, server, source }: Situation, window: number): string {
  if (source === 'setting') return `raise the server's window, then "window" in ${settingsFile()}`
  if (source === 'host')
    return "raise the model's window in the host's settings, which is below the server's"
  const ways: Record<Server['kind'], string> = {
    Ollama: `run: ${raiseCommand(model, window)}`,
    'llama.cpp': `start llama-server with --ctx-size ${window} for each slot`,
    vLLM: `start vLLM with --max-model-len ${window}`,
    SGLang: `start SGLang with --context-length ${window}`,
    'LM Studio': `load the model in LM Studio with a context length of ${window}`,
  }
  return server ? ways[server] : `give the model a window of ${window} on its server`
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
  `For more room, ${howToRaise(situation, suggestedWindow(window))}`

export const fittingNotice = (situation: Situation, { window, before, after }: Report): string =>
  `fitting requests to the ${withCommas(window)}-token window of ${situation.model} ` +
  `(this one from about ${withCommas(before)} to ${withCommas(after)}). ${advice(situation, window)}`

export function cutNotice(situation: Situation, report: Report | undefined): string {
  if (!report) return `the reply of ${situation.model} was cut at its output limit.`
  const cause = `the reply of ${situation.model} was cut at its limit of ${withCommas(report.reply)} tokens.`
  const byCap = report.after + report.reply < report.window * 0.6
  return `${cause} ${byCap ? "Raise the model's output limit in the host's settings." : advice(situation, report.window)}`
}

export function truncationNotice(
  model: string,
  reported: number,
  tightened: number | undefined,
): string {
  const next = tightened ? `Later requests are fitted to ${withCommas(tightened)} tokens. ` : ''
  return (
    `the server seems to have truncated a request to ${model}: it read ${withCommas(reported)} tokens of it. ` +
    `${next}State the real window as "window" in ${settingsFile()}.`
  )
}

export const textCallNotice = (model: string): string =>
  `${model} wrote a tool call as text, so it did not run. The server's template or tool parser may not match the model. ` +
  'To check, run: toolcall-guard doctor'

/** An invisible joiner breaks up lookalikes. It would spoil a pasted command, so such a model is not named in one. */
function safeForHosts(situation: Situation, write: (safe: Situation) => string): string {
  const model = situation.model.search(STATUS_LOOKALIKE) < 0 ? situation.model : 'MODEL'
  return write({ ...situation, model }).replace(
    STATUS_LOOKALIKE,
    (digits) => `${digits[0]}\u2060${digits.slice(1)}`,
  )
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
      `and the window holds ${withCommas(window)}.${blame} Make that smaller, or ${howToRaise(safe, suggestedWindow(window, needed))}`,
  )
}

export const secondOverflow = (situation: Situation, window: number): string =>
  safeForHosts(
    situation,
    (safe) =>
      `toolcall-guard: the server found no room for this even after it was fitted to ${withCommas(window)} tokens. ` +
      `Send it again to fit it more tightly, or ${howToRaise(safe, suggestedWindow(window))}`,
  )
