/** Ties each outgoing request to its provider in DSH. */

import type { Declared } from '../../guard/model.ts'
import type { Route } from '../../guard/route.ts'
import type { Summaries } from '../../guard/summaries.ts'
import { isCloudUrl } from '../../servers/cloud.ts'
import { type Context, modelKey, type ProviderEntry, type StreamOptions } from './context.ts'
import { type Provider, providersOf } from './providers.ts'
import { streaming } from './streams.ts'

/** DSH's cap for a model that declares none. */
const DEFAULT_MAX_TOKENS = 32_768

const sameUrl = (a: string | undefined, b: string): boolean =>
  a !== undefined &&
  URL.canParse(a) &&
  new URL(`${a.replace(/\/+$/, '')}/`).href === new URL(`${b}/`).href

function declaredFor(settings: ProviderEntry, model: string, call?: StreamOptions): Declared {
  const entry = settings.models?.find(({ id }) => id === model) ?? settings.modelOverrides?.[model]
  const defaultCap = settings.defaultMaxTokens ?? settings.maxTokens ?? DEFAULT_MAX_TOKENS
  return {
    window: entry?.contextWindow ?? settings.defaultContextWindow,
    // pi-ai lowers the cap that it sends, down to one token, by its own guess at the prompt.
    replyCap: call?.maxTokens ?? entry?.maxTokens ?? defaultCap,
  }
}

export class Routes {
  private readonly context: Context
  private readonly summaries: Summaries
  /** Where providers last sent a request. DeepSeek's address may come from the environment. */
  private readonly addresses = new Map<string, string>()

  constructor(context: Context, summaries: Summaries) {
    this.context = context
    this.summaries = summaries
  }

  /** Throws if DSH's providers cannot be read. */
  of(baseUrl: string): Route | undefined {
    const call = streaming.getStore()
    const provider = call
      ? this.named(call.provider)
      : providersOf(this.context).find(({ settings }) => sameUrl(settings.baseURL, baseUrl))
    if (!provider) return undefined
    const { name, usesPiAi, settings } = provider
    if (!usesPiAi) {
      this.addresses.set(name, baseUrl)
      if (isCloudUrl(baseUrl)) return undefined
    }
    return {
      selfHosted: !usesPiAi || Boolean(settings.baseURL),
      skipsAdapter: !usesPiAi,
      idleTimeoutMs: settings.streamIdleTimeoutMs,
      session: call?.sessionId,
      declared: (model) => declaredFor(settings, model, call),
      onFit: (fit, model) =>
        this.summaries.note(modelKey({ provider: name, model }), call?.sessionId, fit),
    }
  }

  /** Missing for one of pi-ai's built-in cloud providers. */
  addressOf(provider: string): string | undefined {
    return this.named(provider).settings.baseURL ?? this.addresses.get(provider)
  }

  private named(name: string): Provider {
    const listed = providersOf(this.context).find((provider) => provider.name === name)
    return listed ?? { name, usesPiAi: false, settings: {} }
  }
}
