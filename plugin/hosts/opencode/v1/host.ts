/** The little of OpenCode 1's plugin interface that the plugin uses. */
import type { Limit, ProviderConfig } from '../providers.ts'

export interface Config {
  provider?: Record<string, ProviderConfig>
  command?: Record<string, { template: string; description?: string }>
  compaction?: { auto?: boolean; reserved?: number }
}

export interface ChatInput {
  sessionID: string
  model: {
    id: string
    providerID: string
    api: { id: string; npm: string; url?: string }
    limit: Limit
  }
}

export interface StoredMessage {
  parts: { callID?: string }[]
}

interface InSession {
  path: { id: string }
}

export interface Client {
  tui: {
    showToast(request: {
      body: { message: string; variant: 'info' | 'warning'; duration: number }
    }): Promise<unknown>
  }
  session: {
    get(request: InSession): Promise<{ data?: { parentID?: string } }>
    summarize(
      request: InSession & { body: { providerID: string; modelID: string } },
    ): Promise<unknown>
  }
}

export interface Hooks {
  config?(config: Config): Promise<void>
  event?(input: { event: { type: string; properties?: { sessionID?: string } } }): Promise<void>
  'chat.headers'?(input: ChatInput, output: { headers: Record<string, string> }): Promise<void>
  'command.execute.before'?(input: { command: string }): Promise<void>
  'experimental.chat.messages.transform'?(
    input: object,
    output: { messages: StoredMessage[] },
  ): Promise<void>
}
