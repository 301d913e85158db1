/** The core that every host's entry adapts to: a fetch that guards each chat request and passes all else on. */
import type { Fit } from '../budget/fit.ts'
import { type Settings, settingsForModel } from '../config.ts'
import type { HostProfile } from '../profile.ts'
import { type ChatRequest, isChatRequest } from '../protocol/chat.ts'
import { errorResponse } from '../protocol/error-response.ts'
import { parseObject } from '../protocol/json.ts'
import { restoreIds } from '../reply/calls/ids.ts'
import { withoutBeats } from '../reply/keep-alive.ts'
import { findLoop, loopNote } from '../reply/loops.ts'
import { type Fetch, ServerClient } from '../servers/client.ts'
import { isCloudUrl, LOOPBACK } from '../servers/cloud.ts'
import { Template } from '../servers/template-rules.ts'
import { ActivityRecorder } from './activity.ts'
import { type LogEntry, saveRequest } from './log.ts'
import { GuardedModel } from './model.ts'
import type { Notices } from './notices.ts'
import { StepRecorder } from './recorder.ts'
import { Redos } from './redos.ts'
import { endOfLoop, UNREADABLE_ROUTES, unguardedNotice } from './reply-messages.ts'
import type { Route } from './route.ts'
import { adapterRepairs, partsFor } from './stages.ts'
import { Step, type StepOptions } from './step.ts'
import type { Send } from './upstream.ts'

export type { Route }

const MODEL_URL =
  /^(https?:\/\/[^?#]*)(\/chat\/completions|\/responses|\/messages|\/api\/chat)(?:\?|$)/i
const CHAT_PATH = '/chat/completions'

/** Marks a request as guarded, so that a plugin registered twice acts once. */
const GUARDED = Symbol.for('toolcall-guard.guarded')

type RouteOf = (baseUrl: string) => Route | undefined

interface Call {
  input: Parameters<Fetch>[0]
  init: RequestInit
  baseUrl: string
  next: Fetch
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
  private readonly models = new Map<string, { model: GuardedModel; template: Template }>()
  private readonly redos = new Redos()

  constructor(profile: HostProfile, settings: Settings, notices: Notices) {
    this.activity = new ActivityRecorder(profile, notices)
    this.profile = profile
    this.settings = settings
    this.notices = notices
  }

  /** Only chat completions for which `routeOf` gives a route, or throws, are touched. */
  wrap(next: Fetch, routeOf: RouteOf): Fetch {
    return (input, init) => {
      const [, baseUrl, path] = MODEL_URL.exec(String(input)) ?? []
      if (!baseUrl || !path || typeof init?.body !== 'string' || GUARDED in init)
        return next(input, init)
      const route = this.routeFor(baseUrl, routeOf)
      const request = route && parseObject<ChatRequest>(init.body)
      const isChat = path.toLowerCase() === CHAT_PATH
      if (route && isChat && isChatRequest(request))
        return this.handle(request, route, { input, init, baseUrl, next })
      if (route?.selfHosted && !isChat && request?.model) {
        const shown = (baseUrl.endsWith('/v1') ? '/v1' : '') + path
        this.notices.say(unguardedNotice(shown))
        this.activity.unguarded(shown)
      }
      return next(input, init)
    }
  }

  budgets(baseUrl: string): boolean {
    return this.settings.budget && !isCloudUrl(baseUrl)
  }

  private routeFor(baseUrl: string, routeOf: RouteOf): Route | undefined {
    try {
      const route = routeOf(baseUrl)
      return route && isCloudUrl(baseUrl) ? { ...route, selfHosted: false } : route
    } catch (error) {
      this.notices.failure(UNREADABLE_ROUTES, error)
      return { selfHosted: LOOPBACK.test(`${baseUrl}/`), declared: () => ({}) }
    }
  }

  private async handle(original: ChatRequest, route: Route, call: Call): Promise<Response> {
    const { profile, settings, notices } = this
    const request =
      notices.attempt('call IDs could not be restored', () => this.restore(original, route)) ??
      original
    this.activity.guarded(request)
    if (settings.saveRequests)
      notices.attempt('a request could not be saved', () => saveRequest(request))

    const { next, input, init } = call
    const cancelled = new AbortController()
    const signal = init.signal ? AbortSignal.any([init.signal, cancelled.signal]) : cancelled.signal
    const send: Send = (body, own = signal) => {
      const marked: RequestInit & { [GUARDED]: true } = { ...init, signal: own, [GUARDED]: true }
      return next(input, body === original ? marked : withBody(marked, body))
    }
    const step: StepOptions = {
      request,
      route,
      profile,
      settings,
      notices,
      signal,
      purpose:
        notices.attempt('a request could not be read', () => profile.purposeOf(request)) ?? 'chat',
      upstream: { request, send },
      onCancel: (reason) => cancelled.abort(reason),
    }
    return route.selfHosted && typeof request.model === 'string'
      ? this.handleSelfHosted(step, call)
      : new Step(step).run()
  }

  private async handleSelfHosted(
    step: StepOptions,
    { baseUrl, next, init }: Call,
  ): Promise<Response> {
    const { request, route, profile, settings, notices, signal, purpose } = step
    const { model, template } = this.stateOf(baseUrl, request.model)
    const loadTimeoutMs = settings.loadTimeoutSeconds * 1000
    const client = new ServerClient({
      baseUrl,
      fetch: next,
      headers: init.headers,
      signal,
      loadTimeoutMs,
    })
    const show = (entry: LogEntry): void => {
      this.latest = entry
      this.onUpdate?.(entry, route.session)
    }
    const recorder = new StepRecorder({ host: profile.name, purpose, model, client, notices, show })

    const mayLoop = settings.stopLoops && purpose === 'chat' && Boolean(request.tools?.length)
    const loop = mayLoop
      ? notices.attempt('loops could not be looked for', () => findLoop(request.messages, profile))
      : undefined
    if (loop?.hopeless) {
      recorder.ended({ stopped: 'loop' })
      return errorResponse(endOfLoop(loop))
    }

    const declared = notices.attempt("the host's settings could not be read", () =>
      route.declared(request.model),
    )
    const onFit = (fit: Fit | undefined): void => {
      notices.attempt('the host could not be updated', () => route.onFit?.(fit, request.model))
      recorder.fitted(fit)
    }
    const mayReply =
      partsFor(step).mends &&
      Boolean(request.stream) &&
      (request.tool_choice ?? 'auto') === 'auto' &&
      !request.response_format
    return new Step({
      ...step,
      note: loop ? loopNote(loop) : this.redos.take(request.messages),
      upstream: {
        ...step.upstream,
        template: settings.suitTemplate ? template : undefined,
        budget: settings.budget
          ? { model, client, signal, notices, onFit, mayReply, declared: declared ?? {} }
          : undefined,
      },
      onEnd: (interventions, findings) => {
        if (findings) this.redos.keep(findings)
        const { rules } = template
        recorder.ended({ ...interventions, suited: rules.length ? rules : undefined }, findings)
      },
    }).run()
  }

  /** IDs that were stored with a prefix need it taken off even once repair is turned off. */
  private restore(request: ChatRequest, route: Route): ChatRequest {
    return withoutBeats(adapterRepairs(this.settings, route) ? request : restoreIds(request))
  }

  private stateOf(baseUrl: string, name: string): { model: GuardedModel; template: Template } {
    const key = `${baseUrl} ${name}`
    const state = this.models.get(key) ?? {
      model: new GuardedModel(name, this.profile, settingsForModel(this.settings, name)),
      template: new Template(),
    }
    this.models.set(key, state)
    return state
  }
}

function withBody(init: RequestInit, request: ChatRequest): RequestInit {
  const headers = new Headers(init.headers)
  const body = JSON.stringify(request)
  if (!headers.has('content-length')) return { ...init, body }
  headers.delete('content-length')
  return { ...init, headers, body }
}
