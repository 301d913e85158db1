/** Finds the window that a saved request is measured against. */
import type { Conditions } from '../../../plugin/budget/fit.ts'
import type { Counter } from '../../../plugin/budget/sizing/prompt-sizer.ts'
import { type Settings, settingsForModel } from '../../../plugin/config.ts'
import { GuardError } from '../../../plugin/errors.ts'
import type { Situation } from '../../../plugin/guard/messages.ts'
import { counterFor } from '../../../plugin/guard/model.ts'
import { WindowFinder } from '../../../plugin/guard/window.ts'
import { runOwn } from '../../shared/finding.ts'
import { withProgress } from '../../shared/terminal.ts'
import { Connection } from '../connection.ts'
import { latestRequest } from '../request-log.ts'
import { endpointFor } from '../routes.ts'
import { explained } from '../unreachable.ts'

export type Room = Situation & Omit<Conditions, 'replyCap'>

export interface RoomOptions {
  url?: string
  apiKeyEnv?: string
  window?: number
}

async function roomOnServer(
  model: string,
  url: string,
  options: RoomOptions,
  settings: Settings,
): Promise<Room> {
  if (!model) throw new GuardError('The request names no model.', 'Name one with --model.')
  const { client } = new Connection(
    endpointFor(url, options.apiKeyEnv),
    settings.loadTimeoutSeconds,
  )
  const finder = new WindowFinder(model)
  await withProgress(`Loading ${model}`, () => finder.check(client))
  const { server, loaded, failure } = finder
  if (failure) throw explained(failure, url)
  const found = finder.current(settingsForModel(settings, model).window, undefined)
  const window = options.window ?? found?.tokens
  if (!window) {
    throw new GuardError(
      `${server?.kind ?? 'The server'} tells no window for ${model}.`,
      `Give --window. To see why, ${runOwn('doctor')} with the same --url and --model.`,
    )
  }
  const ask = counterFor(server, client, loaded)
  const count: Counter = async (request) => {
    const answer = await ask(request)
    // Ollama can confirm a bound only within the window that it has loaded.
    return typeof answer === 'function' && window > (loaded?.window ?? 0) ? undefined : answer
  }
  const source = options.window ? undefined : found?.source
  return {
    model,
    server: server?.kind,
    source,
    window,
    thinks: loaded?.thinks,
    trained: loaded?.trained,
    count,
  }
}

export async function roomFor(
  model: string,
  options: RoomOptions,
  settings: Settings,
): Promise<Room> {
  if (options.url !== undefined) return roomOnServer(model, options.url, options, settings)
  if (options.window) return { model, window: options.window }
  const { server, source, report } =
    latestRequest((entry) => entry.model === model && 'report' in entry) ?? {}
  const stated = settingsForModel(settings, model).window
  if (stated && stated < (report?.window ?? Infinity))
    return { model, server, source: 'setting', window: stated }
  if (report) return { model, server, source, window: report.window }
  throw new GuardError(
    `The window of ${model || 'the model'} is not known.`,
    'Give --window TOKENS, or --url URL to ask the server.',
  )
}
