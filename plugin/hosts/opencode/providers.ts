/** A provider as opencode.json defines it. */
import type { Fetch } from '../../servers/client.ts'

export const COMPATIBLE = '@ai-sdk/openai-compatible'

export interface Limit {
  context?: number
  input?: number
  output?: number
}

export interface ProviderConfig {
  npm?: string
  api?: string
  options?: { baseURL?: string; fetch?: Fetch }
  models?: Record<string, { id?: string; limit?: Limit; provider?: { npm?: string } }>
}

export const urlOf = (provider: ProviderConfig | null | undefined): string | undefined =>
  provider?.options?.baseURL ?? provider?.api

/** A provider with no package and no URL comes from the catalog, and may rely on a sign-in plugin's fetch. */
export function isCompatible(provider: ProviderConfig): boolean {
  const { npm, models = {} } = provider
  if (Object.values(models).some((model) => model.provider?.npm === COMPATIBLE)) return true
  return npm ? npm === COMPATIBLE : Boolean(urlOf(provider))
}
