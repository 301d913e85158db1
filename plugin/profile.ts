import type { ChatRequest } from './protocol/chat.ts'

export type Purpose = 'chat' | 'title' | 'compaction'

/** What a piece of text with the user's role really is. Only `words` come from the user's hand. */
export type UserText = 'words' | 'instructions' | 'context' | 'skills' | 'skill' | 'attachment'

/** Our own short version of a built-in tool. */
export interface Brief {
  text: string
  /** Said of a stub, when the first sentence of `text` would not do. */
  stub?: string
  parameters?: Record<string, string>
  /** What to do with the `- name: description` lines that the host generates in the description. */
  entries?: 'keep' | 'drop'
}

/** What a host's built-in tool is for. `code` runs other tools; `wait` polls a job. */
export type ToolRole =
  | 'read'
  | 'search'
  | 'edit'
  | 'write'
  | 'shell'
  | 'code'
  | 'skill'
  | 'question'
  | 'plan'
  | 'todo'
  | 'subagent'
  | 'wait'

/** What a host's tools do, and how it writes their output and its own messages. */
export interface HostForms {
  toolRoles: Record<string, ToolRole>
  /** Tools that read, search, edit, run or load skills. They never become stubs. */
  coreTools: ReadonlySet<string>
  /** Matches the host's skill list with its preamble. The first group holds the entries. */
  skillList: RegExp
  /** Matches the user's instruction files where the host puts them in the system message. */
  instructionsInSystem?: RegExp
  /** Matches the user's instruction files where the host appends them to the output of a read. */
  instructionsInOutput?: RegExp
  /** Matches a whole conversation quoted in one compaction message. */
  transcript?: RegExp
  kindOf(text: string): UserText
}

/** All that the guard needs to know about one host's requests. */
export interface HostProfile extends HostForms {
  name: string
  /** Fingerprints of the sentences in the host's own prompts and tool descriptions. */
  stockSentences(): ReadonlySet<string>
  /** Our short version of the stock prompt, given the names of the request's tools. */
  briefPrompt(tools: ReadonlySet<string>): string
  /** Where the stock prompt ends in the system message; what follows is touched only by the other reductions. */
  stockPromptEnd: RegExp
  /** Shortens the descriptions of tools that the host declares in the system message. */
  shortenDeclarations?(system: string, sentences: number): string
  briefs: Record<string, Brief>
  purposeOf(request: ChatRequest): Purpose
}

export const roleOf = ({ toolRoles }: HostForms, tool: string): ToolRole | undefined =>
  Object.hasOwn(toolRoles, tool) ? toolRoles[tool] : undefined
