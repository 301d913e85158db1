/** The little of pi's extension interface that the extension uses. */

export interface Limits {
  contextWindow: number
  maxTokens: number
}

export interface Model extends Limits {
  id: string
  provider: string
  baseUrl?: string
}

export interface Message {
  role: string
  content: string | { type: string; text?: string }[]
  timestamp: number
}

export interface Answer extends Message {
  content: { type: string; text?: string }[]
  stopReason: string
  errorMessage?: string
  usage: object
}

/** Its fields are live: `model` is always the one that is selected. */
export interface Context {
  mode: 'tui' | 'rpc' | 'json' | 'print'
  hasUI: boolean
  ui: {
    notify(text: string, level: 'info' | 'warning'): void
    setStatus(key: string, text: string | undefined): void
  }
  model: Model | undefined
  signal: AbortSignal | undefined
  sessionManager: { getSessionId(): string }
  modelRegistry: {
    getAll(): Model[]
    getRegisteredProviderIds(): readonly string[]
    complete(
      model: Model,
      prompt: { systemPrompt: string; messages: Message[] },
      options: { signal?: AbortSignal },
    ): Promise<Answer>
  }
}

/** The last moment of a turn, when a handler may still add entries to the conversation. */
export interface TurnEnd {
  outcome: 'completed' | 'aborted' | 'error'
  /** What earlier handlers have added. */
  entries: object[]
  continue: boolean
  context: {
    contextEntries: { sourceEntry: { id: string }; messages: Message[] }[]
    llmMessages: Message[]
    pendingMessages: Message[]
  }
}

interface Events {
  session_start: object
  session_shutdown: object
  model_select: object
  session_before_compact: { reason: 'manual' | 'threshold' | 'overflow' }
  session_compact_failed: object
  agent_before_settle: TurnEnd
}

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: Context) => unknown,
  ): void
  registerCommand(
    name: string,
    command: { description: string; handler(input: string, context: Context): Promise<void> },
  ): void
  getSettings(): { compaction?: { enabled?: boolean } }
}
