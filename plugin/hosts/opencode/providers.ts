/** Puts the guard in front of every OpenAI-compatible provider, whether the config or OpenCode's catalog defines it. */
import { wrapGlobalFetch } from '../../guard/global-fetch.ts'
import type { Guard, Route } from '../../guard/guard.ts'
import type { Notices } from '../../guard/notices.ts'
import type { Summaries } from '../../guard/summaries.ts'
import type { Fetch } from '../../servers/client.ts'
import { LOOPBACK } from '../../servers/cloud.ts'
import type { ChatInput, Config, Limit, ProviderConfig } from './host.ts'

const COMPATIBLE = '@ai-sdk/openai-compatible'

/** Carries a request's session from a hook to the wrapper, which takes it off again. */
const SESSION_HEADER = 'x-toolcall-guard-session'

/** As `limit.input`, this holds OpenCode's own compaction back and changes nothing else. */
const NEVER_REACHED = 2 ** 40

export const urlOf = (provider: ProviderConfig | null | undefined): string | undefined =>
  provider?.options?.baseURL ?? provider?.api

/** A provider with no package and no URL comes from the catalog, and may rely on a sign-in plugin's fetch. */
export function isCompatible(provider: ProviderConfig): boolean {
  const { npm, models = {} } = provider
  if (Object.values(models).some((model) => model.provider?.npm === COMPATIBLE)) return true
  return npm ? npm === COMPATIBLE : Boolean(urlOf(provider))
}

export class Providers {
  /** The model of each session's latest request. */
  readonly models = new Map<string, ChatInput['model']>()
  config: Config = {}
  private readonly guard: Guard
  private readonly summaries: Summaries
  private readonly notices: Notices
  private readonly wrappers = new Map<string, Fetch>()
  private readonly ownInputLimits = new Map<string, number | undefined>()
  private wrapsGlobal = false

  constructor(guard: Guard, summaries: Summaries, notices: Notices) {
    this.guard = guard
    this.summaries = summaries
    this.notices = notices
  }

  configure(config: Config): void {
    this.config = config
    for (const [id, provider] of Object.entries(config.provider ?? {})) {
      if (!isCompatible(provider) || this.isWrapped(id)) continue
      const wrapper = this.wrap(
        provider.options?.fetch ?? ((input, init) => fetch(input, init)),
        id,
      )
      provider.options = { ...provider.options, fetch: wrapper }
      this.wrappers.set(id, wrapper)
      // A resumed session is checked for compaction before any other hook runs.
      for (const [model, { limit }] of Object.entries(provider.models ?? {})) {
        if (limit && provider.npm === COMPATIBLE) this.holdCompaction(id, model, limit)
      }
    }
  }

  /** Runs before each request. Returns the headers to add. */
  prepare({ sessionID, model }: ChatInput): Record<string, string> {
    if (model.api.npm !== COMPATIBLE) {
      this.models.delete(sessionID)
      return {}
    }
    const id = model.providerID
    this.models.set(sessionID, model)
    this.holdCompaction(id, model.id, model.limit, model.api.url)
    if (this.isWrapped(id)) return { [SESSION_HEADER]: sessionID }

    if (this.wrappers.has(id)) {
      this.notices.say(
        `another plugin replaced the fetch of provider "${id}". Requests are guarded only if it passes them on; to be sure, load toolcall-guard after it.`,
      )
    }
    if (!this.wrapsGlobal) wrapGlobalFetch((next) => this.wrap(next))
    this.wrapsGlobal = true
    return { [SESSION_HEADER]: sessionID }
  }

  private isWrapped(id: string): boolean {
    return (
      this.wrappers.has(id) && this.config.provider?.[id]?.options?.fetch === this.wrappers.get(id)
    )
  }

  /** Without a provider, only requests that `prepare` marked are touched. */
  private wrap(next: Fetch, provider?: string): Fetch {
    return (input, init) => {
      const headers = typeof init?.body === 'string' ? new Headers(init.headers) : undefined
      const session = headers?.get(SESSION_HEADER) ?? undefined
      const id = provider ?? (session && this.models.get(session)?.providerID)
      if (!id) return next(input, init)
      headers?.delete(SESSION_HEADER)
      const unmarked = session && headers ? { ...init, headers: Object.fromEntries(headers) } : init
      return this.guard.wrap(next, (baseUrl) => this.routeOf(id, baseUrl, session))(input, unmarked)
    }
  }

  private routeOf(id: string, baseUrl: string, session: string | undefined): Route {
    const models = Object.entries(this.config.provider?.[id]?.models ?? {})
    const entryOf = (name: string) => models.find(([key, model]) => (model.id ?? key) === name)
    return {
      selfHosted: this.isSelfHosted(id, baseUrl),
      declared: (name) => ({ window: entryOf(name)?.[1].limit?.context }),
      onFit: (fit, name) => {
        const model = entryOf(name)?.[0] ?? name
        this.summaries.note(`${id}/${model}`, session, fit)
        const latest = session && this.models.get(session)
        if (latest) this.holdCompaction(id, latest.id, latest.limit, baseUrl)
      },
    }
  }

  /** The catalog's providers are in the cloud, but for those such as LM Studio that it places on this machine. */
  private isSelfHosted(id: string, url: string): boolean {
    return Boolean(urlOf(this.config.provider?.[id])) || LOOPBACK.test(url)
  }

  /** Told a small window, OpenCode would compact after every step. */
  private holdCompaction(id: string, model: string, limit: Limit, catalogUrl = ''): void {
    const url = urlOf(this.config.provider?.[id]) ?? catalogUrl
    if (!limit.context || !this.isSelfHosted(id, url) || !this.guard.budgets(url)) return
    const key = `${id}/${model}`
    if (!this.ownInputLimits.has(key)) this.ownInputLimits.set(key, limit.input)
    limit.input = this.summaries.leavesToHost(key) ? this.ownInputLimits.get(key) : NEVER_REACHED
  }
}
