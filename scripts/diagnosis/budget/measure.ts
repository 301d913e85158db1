/** Runs the plugin's budget on a saved request. */

import { Budget } from '../../../plugin/budget/fit.ts'
import { leadingSystem } from '../../../plugin/budget/preamble/preamble.ts'
import { fingerprint, sentencesOf } from '../../../plugin/budget/preamble/sentences.ts'
import { Calibration } from '../../../plugin/budget/sizing/calibration.ts'
import { sum } from '../../../plugin/budget/sizing/estimate.ts'
import { withoutImages } from '../../../plugin/budget/sizing/images.ts'
import {
  type Counter,
  type Method,
  PromptSizer,
} from '../../../plugin/budget/sizing/prompt-sizer.ts'
import type { ModelSettings } from '../../../plugin/config.ts'
import { unknownProfile } from '../../../plugin/hosts/unknown/profile.ts'
import type { HostProfile } from '../../../plugin/profile.ts'
import { type ChatRequest, textOf } from '../../../plugin/protocol/chat.ts'
import { HOSTS } from '../../hosts/index.ts'
import type { Room } from './room.ts'
import type { Statement } from './statement.ts'

/** A request far past any window is not worth a server's time. */
const MOST_COUNTED = 2_000_000
const SAMPLE_CHARACTERS = 20_000

/** The host with the most of its stock text in the request. */
export function detectProfile(request: ChatRequest): HostProfile | undefined {
  const descriptions = (request.tools ?? []).map((tool) => tool.function?.description ?? '')
  const samples = [leadingSystem(request.messages).map(textOf), descriptions].map((texts) =>
    texts.join('\n'),
  )
  const prints = samples
    .flatMap((sample) => sentencesOf(sample.slice(0, SAMPLE_CHARACTERS)))
    .map(fingerprint)
  const scores = HOSTS.map(({ profile }) => {
    const stock = sum(prints, (print) => Number(profile.stockSentences().has(print)))
    return { profile, score: profile.purposeOf(request) === 'chat' ? stock : Infinity }
  })
  return scores.filter(({ score }) => score > 2).sort((a, b) => b.score - a.score)[0]?.profile
}

/** Spares the server a question that it has answered. */
function remembering(count: Counter): Counter {
  const answers = new Map<string, ReturnType<Counter>>()
  return (request) => {
    const key = JSON.stringify([request.messages, request.tools])
    if (!answers.has(key)) answers.set(key, count(request))
    return answers.get(key) as ReturnType<Counter>
  }
}

export async function measure(
  request: ChatRequest,
  profile: HostProfile | undefined,
  settings: ModelSettings,
  { window, thinks, count: ask, ...situation }: Room,
): Promise<{ statement: Statement; fitted?: ChatRequest }> {
  const count = ask && remembering(ask)
  const fit = await new Budget(profile ?? unknownProfile, settings).fit(request, {
    window,
    thinks,
    count,
  })
  const { report } = fit

  // The plugin asks only when it must. Here the count is the point.
  const sizeOf = async (
    prompt: ChatRequest | undefined,
    estimate: number,
  ): Promise<[number, Method?]> => {
    if (!prompt || !count || estimate > MOST_COUNTED) return [estimate]
    const { text, images } = withoutImages(prompt)
    const tokens = await count(text)
    return typeof tokens === 'number'
      ? [tokens + images * settings.imageTokens, images ? 'estimated' : 'exact']
      : [estimate]
  }
  const [before, counted] = await sizeOf(request, report.before)
  const [after, method = report.method] = await sizeOf(fit.request, report.after)

  const limit = window - report.reserve
  let verdict = { fits: report.outcome === 'unchanged', methodBefore: counted ?? method }
  if (counted) verdict.fits = before <= limit
  else if (report.outcome !== 'unchanged')
    verdict = await judge(request, before, limit, count, settings)

  const parts = report.parts.map((part) => {
    const given = Math.round((part.before * before) / report.before)
    const reduced = Math.min(given, Math.round((part.after * after) / report.after))
    return { ...part, before: given, after: part.after === part.before ? given : reduced }
  })
  return {
    statement: {
      host: profile?.name,
      ...situation,
      ...report,
      before,
      after,
      method,
      parts,
      ...verdict,
    },
    fitted: fit.request,
  }
}

/** A request can be reduced and yet fit as given, when its prompt and tools only take more than their share. */
async function judge(
  request: ChatRequest,
  estimate: number,
  limit: number,
  count: Counter | undefined,
  { imageTokens }: ModelSettings,
): Promise<Pick<Statement, 'fits' | 'methodBefore'>> {
  if (estimate > limit * 3) return { fits: false, methodBefore: 'estimated' }
  const { text, images } = withoutImages(request)
  const isWithin = await count?.(text)
  const answer =
    typeof isWithin === 'function' ? await isWithin(limit - images * imageTokens) : undefined
  if (answer !== undefined) return { fits: answer, methodBefore: 'checked' }
  const size = await new PromptSizer(new Calibration(), undefined, imageTokens).measure(
    request,
    estimate,
    limit,
    limit,
  )
  return { fits: Boolean(size), methodBefore: 'estimated' }
}
