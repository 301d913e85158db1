/** The fetch wrapper of both hosts: restores the server's IDs, fits the request, and repairs the reply. */

import type { Fit } from '../budget/fit.ts'
import { type Settings, settingsForModel } from '../config.ts'
import type { HostProfile } from '../profile.ts'
import { type ChatRequest, isChatRequest } from '../protocol/chat.ts'
import { parseObject } from '../protocol/json.ts'
import { restoreIds } from '../reply/calls/ids.ts'
import type { Outcome } from '../reply/outcome.ts'
import { guardResponse } from '../reply/response.ts'
import { holdsCallAsText } from '../reply/text-call.ts'
import { type Fetch, ServerClient } from '../servers/client.ts'
import { isCloudUrl } from '../servers/cloud.ts'
import { switches } from '../switches.ts'
import { ActivityRecorder } from './activity.ts'
import { Exchange } from './exchange.ts'
import { appendToLog, type LogEntry, saveRequest } from './log.ts'
import { cutNotice, textCallNotice } from './messages.ts'
import { type Declared, GuardedModel } from './model.ts'
import type { Notices } from './notices.ts'

const CHAT_URL = /^(https?:\/\/[^?#]*)\/chat\/completions(?:\?|$)/i

/** Marks a request as guarded, so that a plugin registered twice acts once. */
const GUARDED = Symbol.for('toolcall-guard.guarded')

/** What the host knows of a request. */
export interface Route {
  /** False for a host's built-in cloud provider. */
  selfHosted: boolean
  /** The host's ID for the conversation. */
  session?: string
  declared(model: string): Declared
  /** Told of each request under the budget; `fit` is missing when the window is unknown. */
  onFit?(fit: Fit | undefined, model: string): void
}

export class Guard {
  /** The latest request of a conversation, as opposed to one for a title. */
  latest: LogEntry | undefined
  /** Told whenever `latest` changes. `session` is the route's. */
  onUpdate: ((entry: LogEntry, session: string | undefined) => void) | undefined
  readonly activity: ActivityRecorder
  private readonly profile: HostProfile
  private readonly settings: Settings
  private readonly notices: Notices
  private readonly models = new Map<string, GuardedModel>()

  constructor(profile: HostProfile, settings: Settings, notices: Notices) {
    this.activity = new ActivityRecorder(profile, notices)
    this.profile = profile
    this.settings = settings
    this.notices = notices
  }

  /** Only chat completions for which `routeOf` gives a route are touched. */
  wrap(next: Fetch, routeOf: (baseUrl: string) => Route | undefined): Fetch {
    return (input, init) => {
      const baseUrl = CHAT_URL.exec(String(input))?.[1]
      if (!baseUrl || typeof init?.body !== 'string' || GUARDED in init) return next(input, init)
      const route = this.notices.attempt("the host's settings could not be read", () =>
        routeOf(baseUrl),
      )
      const request = route && parseObject(init.body)
      if (!route || !isChatRequest(request)) return next(input, init)
      return this.handle(request, route, baseUrl, init, next, (body) => {
        const marked: RequestInit & { [GUARDED]: true } = { ...init, [GUARDED]: true }
        return next(input, body === request ? marked : withBody(marked, body))
      })
    }
  }

  budgets(baseUrl: string): boolean {
    return this.settings.budget && !isCloudUrl(baseUrl)
  }

  private async handle(
    original: ChatRequest,
    route: Route,
    baseUrl: string,
    { headers, signal }: RequestInit,
    next: Fetch,
    send: (request: ChatRequest) => Promise<Response>,
  ): Promise<Response> {
    const { settings, notices } = this
    // IDs that were stored with a prefix need it taken off even once repair is turned off.
    const adapterRepairs = Boolean(switches().adapterLoaded) && settings.repair
    const restored = adapterRepairs
      ? original
      : notices.attempt('call IDs could not be restored', () => restoreIds(original))
    const request = restored ?? original
    this.activity.guarded(request)
    if (settings.saveRequests)
      notices.attempt('a request could not be saved', () => saveRequest(request))

    let exchange: Exchange | undefined
    if (route.selfHosted && typeof request.model === 'string' && this.budgets(baseUrl)) {
      const model = this.modelFor(baseUrl, request.model)
      const loadTimeoutMs = settings.loadTimeoutSeconds * 1000
      const client = new ServerClient({ baseUrl, fetch: next, headers, signal, loadTimeoutMs })
      const onFit = (fit: Fit | undefined): void => {
        notices.attempt('the host could not be updated', () => route.onFit?.(fit, request.model))
        this.record(model, client, fit, route.session)
      }
      const declared = notices.attempt("the host's settings could not be read", () =>
        route.declared(request.model),
      )
      exchange = new Exchange({
        request,
        model,
        client,
        signal,
        notices,
        send,
        onFit,
        declared: declared ?? {},
      })
    }
    return guardResponse(await (exchange?.run() ?? send(request)), Boolean(request.stream), {
      repair: settings.repair ? (adapterRepairs ? 'ending' : 'calls') : 'nothing',
      onEnd: (outcome) =>
        notices.attempt('a reply could not be read', () => this.review(request, outcome, exchange)),
      onFailure: (error) =>
        notices.failure('call repair failed, so a reply went unrepaired', error),
    })
  }

  private review(
    { model, tools = [] }: ChatRequest,
    outcome: Outcome,
    exchange: Exchange | undefined,
  ): void {
    const { text, hasReasoning } = outcome.edges()
    exchange?.learn({ promptTokens: outcome.promptTokens, hasReasoning })
    const report = exchange?.fit?.report
    if (
      exchange &&
      outcome.finishReason === 'length' &&
      (report ? report.purpose !== 'title' : tools?.length)
    ) {
      this.notices.say(cutNotice(this.latest ?? { model }, report))
    }
    const names = tools?.flatMap((tool) => tool.function?.name ?? []) ?? []
    if (names.length && !outcome.hasCalls && holdsCallAsText(text, names))
      this.notices.say(textCallNotice(model))
  }

  private modelFor(baseUrl: string, name: string): GuardedModel {
    const key = `${baseUrl} ${name}`
    const model =
      this.models.get(key) ??
      new GuardedModel(name, this.profile, settingsForModel(this.settings, name))
    this.models.set(key, model)
    return model
  }

  private record(
    { situation }: GuardedModel,
    { probes, probeMs }: ServerClient,
    fit: Fit | undefined,
    session?: string,
  ): void {
    const time = new Date().toISOString()
    const entry = {
      time,
      host: this.profile.name,
      ...situation,
      probes,
      probeMs: Math.round(probeMs),
      report: fit?.report,
    }
    if (fit?.report.purpose !== 'title') {
      this.latest = entry
      this.notices.attempt('the host could not be updated', () => this.onUpdate?.(entry, session))
    }
    this.notices.attempt('the request log cannot be written', () => appendToLog(entry))
  }
}

function withBody(init: RequestInit, request: ChatRequest): RequestInit {
  const headers = new Headers(init.headers)
  const body = JSON.stringify(request)
  if (!headers.has('content-length')) return { ...init, body }
  headers.delete('content-length')
  return { ...init, headers, body }
}
