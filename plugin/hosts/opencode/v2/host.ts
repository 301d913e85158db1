/** The little of OpenCode 2's plugin interface (`@opencode/plugin`) that the plugin uses. */
import type { Limit } from '../providers.ts'

export interface ModelRef {
  providerID: string
  id: string
}

interface Endpoint {
  package?: string
  settings?: { baseURL?: string }
}

export interface Model extends ModelRef, Endpoint {
  /** The server's name for it. */
  modelID: string
  limit: Limit
}

interface ProviderRecord {
  provider: Endpoint & { id: string }
}

export interface ModelEditor {
  list(): readonly Model[]
  update(providerID: string, id: string, update: (model: Model) => void): void
  provider: { get(id: string): ProviderRecord | undefined }
}

export interface InSession {
  sessionID: string
}

export interface HttpEvent extends InSession {
  model: ModelRef
  kind: 'primary' | 'compaction' | 'title' | 'generate'
  request: Request
}

export interface HistoryMessage {
  role: string
  content: { type: string; text?: string; id?: string; name?: string }[]
}

export interface History extends InSession {
  messages: HistoryMessage[]
}

export interface PromptEvent extends InSession {
  prompt: { agents?: unknown[] }
}

export interface ToolEvent extends InSession {
  tool: string
  input: unknown
}

export interface SessionHooks {
  prompt: PromptEvent
  context: History
  compaction: History
  generate: History
  'http.request': HttpEvent
  'http.response': HttpEvent & { response: Response }
  'experimental.idle': InSession
}

export interface Registration {
  dispose(): Promise<void>
}

type Transform<Editor> = (edit: (editor: Editor) => void) => Promise<Registration>

interface Command {
  name: string
  description: string
  execute(invocation: InSession): Promise<void>
}

export interface Context {
  app: { version: string }
  location: { directory: string }
  options: unknown
  command: { transform: Transform<{ add(command: Command): void }> }
  event: {
    subscribe(options: {
      signal: AbortSignal
    }): AsyncIterable<{ type: string; data?: Partial<InSession> }>
  }
  model: { transform: Transform<ModelEditor>; reload(): Promise<void> }
  provider: { transform: Transform<{ list(): readonly ProviderRecord[] }> }
  session: {
    hook<Name extends keyof SessionHooks>(
      name: Name,
      callback: (event: SessionHooks[Name]) => unknown,
    ): Promise<Registration>
    get(input: InSession): Promise<{ parentID?: string }>
    compact(input: InSession): Promise<unknown>
    synthetic(
      input: InSession & { text: string; description: string; resume: boolean },
    ): Promise<unknown>
  }
  tool: {
    hook(name: 'execute.before', callback: (event: ToolEvent) => unknown): Promise<Registration>
  }
}
