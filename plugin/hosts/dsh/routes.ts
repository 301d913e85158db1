/** Ties each outgoing request to its route in DSH's settings, which users may edit while DSH runs. */
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Route } from '../../guard/guard.ts'
import type { Summaries } from '../../guard/summaries.ts'
import { type Context, providersOf, type StreamOptions } from './context.ts'

/** DSH's cap for a model that declares none. */
const DEFAULT_MAX_TOKENS = 32_768

const sameUrl = (a: string | undefined, b: string): boolean =>
  a !== undefined &&
  URL.canParse(a) &&
  new URL(`${a.replace(/\/+$/, '')}/`).href === new URL(`${b}/`).href

export function dshRoutes(
  context: Context,
  summaries: Summaries,
): (baseUrl: string) => Route | undefined {
  const streaming = new AsyncLocalStorage<StreamOptions>()

  // The request is made during the first read, so later chunks need no wrapping.
  context.on('llm/stream', (options, next) => ({
    [Symbol.asyncIterator]() {
      const chunks = next()[Symbol.asyncIterator]()
      let started = false
      return {
        next() {
          if (started) return chunks.next()
          started = true
          return streaming.run(options, () => chunks.next())
        },
        return: chunks.return?.bind(chunks),
        throw: chunks.throw?.bind(chunks),
      }
    },
  }))

  return (baseUrl) => {
    const options = streaming.getStore()
    const providers = providersOf(context)
    const name =
      options?.provider ??
      Object.keys(providers).find((key) => sameUrl(providers[key]?.baseURL, baseUrl))
    const provider = name === undefined ? undefined : providers[name]
    if (!provider) return undefined
    return {
      selfHosted: Boolean(provider.baseURL),
      declared(model) {
        const entry =
          provider.models?.find(({ id }) => id === model) ?? provider.modelOverrides?.[model]
        return {
          window: entry?.contextWindow ?? provider.defaultContextWindow,
          // pi-ai lowers the cap that it sends, down to one token, by its own guess at the prompt.
          replyCap:
            options?.maxTokens ??
            entry?.maxTokens ??
            provider.defaultMaxTokens ??
            DEFAULT_MAX_TOKENS,
        }
      },
      onFit: (fit, model) => summaries.note(`${name}/${model}`, options?.sessionId, fit),
    }
  }
}
