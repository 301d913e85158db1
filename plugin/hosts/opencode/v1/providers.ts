/** Puts the guard in front of OpenCode 1's providers, whether the config or OpenCode's catalog defines them. */
import { wrapGlobalFetch } from '../../../guard/global-fetch.ts'
import type { Guard, Route } from '../../../guard/guard.ts'
import type { Notices } from '../../../guard/notices.ts'
import type { Fetch } from '../../../servers/client.ts'
import { isCloudUrl, LOOPBACK } from '../../../servers/cloud.ts'
import { loggedWindows } from '../last-window.ts'
import { COMPATIBLE, isCompatible, urlOf } from '../providers.ts'
import { inTui } from './display.ts'
import type { ChatInput, Config } from './host.ts'
import type { Limits } from './limits.ts'

/** Carries a request's session from a hook to the wrapper, which takes it off again. */
const SESSION_HEADER = 'x-toolcall-guard-session'

/** Until a hook has told of a request, in any project of this process, any chat request may be OpenCode's. */
let hookTellsRequests = false

export class Providers {
  /** The model of each session's latest request. */
  readonly models = new Map<string, ChatInput['model']>()
  config: Config = {}
  private readonly guard: Guard
  private readonly limits: Limits
  private readonly notices: Notices
  private readonly wrappers = new Map<string, Fetch>()

  constructor(guard: Guard, limits: Limits, notices: Notices) {
    this.guard = guard
    this.limits = limits
    this.notices = notices
  }

  /** Serves every provider that `configure` does not, and so needs no hook. */
  wrapGlobalFetch(): void {
    wrapGlobalFetch((next) => this.wrap(next))
  }

  configure(config: Config): void {
    this.config = config
    const logged = inTui ? loggedWindows() : undefined
    this.limits.reserved = config.compaction?.reserved
    for (const [id, provider] of Object.entries(config.provider ?? {})) {
      if (!isCompatible(provider) || this.isWrapped(id)) continue
      const wrapper = this.wrap(
        provider.options?.fetch ?? ((input, init) => fetch(input, init)),
        id,
      )
      provider.options = { ...provider.options, fetch: wrapper }
      this.wrappers.set(id, wrapper)
      if (provider.npm !== COMPATIBLE || !this.budgets(id, urlOf(provider) ?? '')) continue
      // A resumed session is checked for compaction before any other hook runs.
      for (const [name, model] of Object.entries(provider.models ?? {})) {
        const window = logged?.(model.id ?? name)
        if (window) model.limit = this.limits.seeded(`${id}/${name}`, model.limit, window)
        else if (model.limit) this.limits.hold(`${id}/${name}`, model.limit)
      }
    }
  }

  /** Runs before each request. Returns the headers to add. */
  prepare({ sessionID, model }: ChatInput): Record<string, string> {
    const id = model.providerID
    const url = urlOf(this.config.provider?.[id]) ?? model.api.url ?? ''
    const compatible = model.api.npm === COMPATIBLE
    hookTellsRequests = true
    if (!compatible && (!this.isSelfHosted(id, url) || isCloudUrl(url))) {
      this.models.delete(sessionID)
      return {}
    }
    this.models.set(sessionID, model)
    if (compatible && this.budgets(id, url)) this.limits.hold(`${id}/${model.id}`, model.limit)
    if (this.wrappers.has(id) && !this.isWrapped(id)) {
      this.notices.say(
        `another plugin replaced the fetch of provider "${id}". Requests are guarded only if it passes them on; to be sure, load toolcall-guard after it.`,
      )
    }
    return { [SESSION_HEADER]: sessionID }
  }

  private isWrapped(id: string): boolean {
    return (
      this.wrappers.has(id) && this.config.provider?.[id]?.options?.fetch === this.wrappers.get(id)
    )
  }

  private wrap(next: Fetch, provider?: string): Fetch {
    const unreadable = this.guard.wrap(next, () => {
      throw new Error('OpenCode did not say whose request this is')
    })
    return (input, init) => {
      const headers = typeof init?.body === 'string' ? new Headers(init.headers) : undefined
      const session = headers?.get(SESSION_HEADER) ?? undefined
      const id = provider ?? (session && this.models.get(session)?.providerID)
      if (!id) return (hookTellsRequests ? next : unreadable)(input, init)
      headers?.delete(SESSION_HEADER)
      const unmarked = session && headers ? { ...init, headers: Object.fromEntries(headers) } : init
      return this.guard.wrap(next, (baseUrl) => this.routeOf(id, baseUrl, session))(input, unmarked)
    }
  }

  private routeOf(id: string, baseUrl: string, session: string | undefined): Route {
    const models = Object.entries(this.config.provider?.[id]?.models ?? {})
    const entryOf = (name: string) => models.find(([key, model]) => (model.id ?? key) === name)
    const keyOf = (name: string): string => `${id}/${entryOf(name)?.[0] ?? name}`
    const latest = session ? this.models.get(session) : undefined
    return {
      selfHosted: this.isSelfHosted(id, baseUrl),
      session,
      declared: (name) => {
        const limit = entryOf(name)?.[1].limit
        return { window: limit && this.limits.declared(keyOf(name), limit) }
      },
      onFit: (fit, name) => {
        // A title may be made by another model than the session's latest.
        const limit = latest?.api.id === name ? latest.limit : undefined
        this.limits.onFit(keyOf(name), limit, session, fit)
      },
    }
  }

  private budgets(id: string, url: string): boolean {
    return this.isSelfHosted(id, url) && this.guard.budgets(url)
  }

  /** The catalog's providers are in the cloud, but for those such as LM Studio that it places on this machine. */
  private isSelfHosted(id: string, url: string): boolean {
    return Boolean(urlOf(this.config.provider?.[id])) || LOOPBACK.test(url)
  }
}
