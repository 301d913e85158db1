/** What one request says about calls: the tools that it offers, and the conversation so far. */
import type { HostProfile } from '../profile.ts'
import type { ChatRequest, Schema } from '../protocol/chat.ts'
import { nameMeant } from './mending/names.ts'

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

export interface OfferedTool {
  name: string
  schema: Schema
}

export class Toolbox {
  readonly request: ChatRequest
  readonly profile: HostProfile
  readonly names: string[]
  private readonly schemas = new Map<string, Schema>()

  constructor(request: ChatRequest, profile: HostProfile) {
    this.request = request
    this.profile = profile
    for (const tool of request.tools ?? []) {
      const { name, parameters } = tool?.function ?? {}
      if (name) this.schemas.set(name, parameters ?? {})
    }
    this.names = [...this.schemas.keys()]
  }

  /** The schema of the tool with exactly this name. */
  schemaOf(name: string): Schema | undefined {
    return this.schemas.get(name)
  }

  /** The one offered tool that a name can mean, however it is damaged. */
  find(written: string): OfferedTool | undefined {
    const name = this.schemas.has(written) ? written : nameMeant(written, this.names)
    return name === undefined ? undefined : { name, schema: this.schemaOf(name) ?? {} }
  }
}
