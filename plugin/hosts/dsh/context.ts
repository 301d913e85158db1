/** The little of DSH's plugin context that the plugin uses. Nothing of DSH's is imported, since its names change. */

export interface ModelEntry {
  id?: string
  contextWindow?: number
  maxTokens?: number
}

export interface ProviderEntry {
  baseURL?: string
  models?: ModelEntry[]
  modelOverrides?: Record<string, ModelEntry>
  defaultContextWindow?: number
  defaultMaxTokens?: number
}

export interface StreamOptions {
  provider: string
  sessionId?: string
  maxTokens?: number
}

export interface Step {
  agent: { session: { id: string } }
  step: number
  signal: AbortSignal
}

export interface Llm {
  resolveModelInfo(
    provider: string,
    model: string,
    signal?: AbortSignal,
  ): Promise<{ context?: object }>
}

interface Command {
  name: string
  description: string
  handler(): { kind: 'success'; text: string }
}

export interface Services {
  settings: { get(section: 'llm-pi-ai'): { providers?: Record<string, ProviderEntry> } | undefined }
  llm: Llm
  tokenMeter: { measure(session: object): { totalTokens: number; surfaceTokens: number } }
  commands: { register(command: Command): () => void }
}

interface Events {
  'llm/stream'(options: StreamOptions, next: () => AsyncIterable<unknown>): AsyncIterable<unknown>
  'agent/pre-step'(step: Step, next: () => unknown): unknown
}

export interface Context {
  baseUrl: string
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on<Name extends keyof Events>(
    event: Name,
    listener: Events[Name],
    options?: { prepend: true },
  ): void
  inject<Name extends keyof Services>(
    names: Name[],
    use: (context: Context & Pick<Services, Name>) => void,
  ): void
  /** `start` returns what undoes it when the plugin is unloaded. */
  effect(start: () => () => void): void
}

export const providersOf = (context: Context): Record<string, ProviderEntry> =>
  context.get('settings')?.get('llm-pi-ai')?.providers ?? {}
