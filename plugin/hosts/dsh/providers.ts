/** Reads DSH's model providers from the running host. Users edit them while it runs, so nothing is kept. */
import type { Context, ProviderEntry } from './context.ts'

export interface Provider {
  name: string
  /** False for DSH's own DeepSeek provider, and for those of other plugins. */
  usesPiAi: boolean
  settings: ProviderEntry
}

type Section = Record<string, unknown>

/** In 0.2 a field that users can edit is a reference to its value. */
function currentValue(field: unknown): unknown {
  const reference = field as { get?: unknown } | undefined
  return typeof reference?.get === 'function' ? reference.get() : field
}

function sectionOf(context: Context, name: string): Section | undefined {
  const settings = context.get('settings')
  if (settings?.get) return settings.get(name) as Section | undefined
  // In 0.2 a section is its plugin's config. `settings.describe()` gives the same, but takes 30 ms.
  const entries = [...(context.get('loader')?.entries() ?? [])]
  const config = entries.find(({ options }) => options.id === name)?.fiber?.config
  if (!config) return undefined
  return Object.fromEntries(
    Object.entries(config).map(([key, field]) => [key, currentValue(field)]),
  )
}

/** Throws if this DSH keeps its providers in some other way. */
export function providersOf(context: Context): Provider[] {
  const llm = context.get('llm')
  if (!llm?.listConfigurableProviders) throw new Error('this DSH does not list its providers')
  const sections = new Map<string, Section | undefined>()
  return llm.listConfigurableProviders().map(({ provider, settingsNs, settingsPath }) => {
    if (!sections.has(settingsNs)) sections.set(settingsNs, sectionOf(context, settingsNs))
    const section = sections.get(settingsNs)
    const usesPiAi = settingsPath[0] === 'providers'
    if (usesPiAi && !section?.providers) throw new Error(`this DSH has no settings "${settingsNs}"`)
    const settings = settingsPath.reduce((outer, key) => outer?.[key] as Section, section)
    return { name: provider, usesPiAi, settings: settings ?? {} }
  })
}
