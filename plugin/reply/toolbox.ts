/** What one request says about calls: the tools that it offers, and the conversation so far. */
import type { HostProfile } from '../profile.ts'
import type { ChatRequest, Schema } from '../protocol/chat.ts'

export interface RawCall {
  name: string
  /** JSON text. */
  arguments: string
}

export interface CallFault {
  kind: 'unknown tool' | 'missing argument' | 'unreadable arguments' | 'cut call'
  /** The offered tool that was meant, if known. */
  tool?: string
  /** One short sentence for both the model and the user. It holds no argument's value. */
  detail: string
}

export class Toolbox {
  readonly request: ChatRequest
  readonly profile: HostProfile

  constructor(request: ChatRequest, profile: HostProfile) {
    this.request = request
    this.profile = profile
  }

  schemaOf(name: string): Schema | undefined {
    const tool = this.request.tools?.find((tool) => tool.function?.name === name)
    return tool && (tool.function?.parameters ?? {})
  }
}
