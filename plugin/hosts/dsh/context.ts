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
  streamIdleTimeoutMs?: number
  /** DeepSeek's name for `defaultMaxTokens`. */
  maxTokens?: number
}

export interface Target {
  provider: string
  model: string
}

export interface StreamOptions extends Target {
  sessionId?: string
  maxTokens?: number
}

export interface StreamChunk {
  type: string
  reason?: { failure?: { message?: string } }
}

export interface RequestContext extends Target {
  contextWindow?: number
}

export interface Session {
  id: string
  requestHeader(): { config: Target } | undefined
  requestContext(): RequestContext | undefined
  append(type: 'request/context', data: RequestContext): void
}

export interface Agent {
  session: Session
}

export interface Llm {
  /** Where each provider's settings are: a section, and a path within it. */
  listConfigurableProviders(): { provider: string; settingsNs: string; settingsPath: string[] }[]
  prepareCall(...call: unknown[]): Promise<{ config: Target; context?: object }>
}

export interface Loader {
  entries(): Iterable<{ options: { id: string; name: string }; fiber?: { config?: object } }>
  create(entry: { name: string; config: object }): Promise<string>
}

interface Command {
  name: string
  description: string
  handler(invocation?: { agent?: Agent }): { kind: 'success'; text: string }
}

interface FetchRoute {
  path: string
  methods: string[]
  requestBody: 'buffered'
  fetch(request: Request): Promise<Response>
}

export interface Services {
  /** `get` is gone in 0.2. */
  settings: { get?(section: string): object | undefined }
  llm: Llm
  loader: Loader
  commands: { register(command: Command): () => void }
  /** The web UI's API. `fetch` came with its authentication, after 0.1.0. */
  connection: { fetch?: { register(route: FetchRoute): unknown } }
}

interface Events {
  'llm/stream'(
    options: StreamOptions,
    next: () => AsyncIterable<StreamChunk>,
  ): AsyncIterable<StreamChunk>
  'session/event'(session: Session, event: { type: string }): void
  'agent/pre-step'(step: { agent: Agent; step: number }, next: () => unknown): unknown
}

export interface Context {
  baseUrl: string
  /** Every plugin in use, as its function or class. */
  registry: { values(): Iterable<{ callback: { prototype?: object } }> }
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

export const modelKey = ({ provider, model }: Target): string => `${provider}/${model}`
