import type { ChatRequest, Message, Schema, Tool } from './protocol/chat.ts'
import type { JsonObject } from './protocol/json.ts'

export type Purpose = 'chat' | 'title' | 'compaction'

/**
 * What a piece of text with the user's role really is. Only `words` come from the user's hand.
 * A `summary` stands for earlier turns, and a `report` comes from a subagent, a job or the host.
 */
export type UserText =
  'words' | 'summary' | 'instructions' | 'context' | 'skills' | 'skill' | 'attachment' | 'report'

/** Our own short version of a built-in tool. */
export interface Brief {
  text: string
  /** For an everyday tool: what to call it for, as it reads after "To". */
  use?: string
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

export interface Replacement {
  from: string
  to: string
}

/** What one call does to one file. */
export type FileUse = { path: string } & (
  | { action: 'read'; firstLine: number; isPartial: boolean }
  | { action: 'write'; text: string }
  | { action: 'edit'; replacements: Replacement[] }
)

/** A call that is yet to be put in a host's names. */
export interface FileCall {
  action: FileUse['action']
  path: string
  text?: string
  edit?: Replacement
}

/** The text that a host sent for one instruction file. It replaces what came before, unless it is a diff. */
export interface InstructionFile {
  path: string
  section: string
  isDiff: boolean
}

/** What a host's tools do, and how it writes their output and its own messages. */
export interface HostForms {
  toolRoles: Record<string, ToolRole>
  /** Tools that read, search, edit, run or load skills. They are never deferred. */
  coreTools: ReadonlySet<string>
  fileUses?(role: ToolRole | undefined, input: JsonObject): FileUse[]
  /** The arguments of such a call, if the tool with this schema can take it. */
  inputFor?(call: FileCall, schema: Schema): JsonObject | undefined
  /** The optional arguments of a call that say nothing, and for which the host would refuse it. */
  strayKeys?(role: ToolRole | undefined, input: JsonObject): string[]
  /** Words that tell the model how to read some lines of a file. */
  howToRead?(firstLine: number, count: number): string
  /** A call, to one of these tools, that finds the files that hold a name. */
  searchFor?(name: string, tools: string[]): { tool: string; input: JsonObject } | undefined
  /** The working folder, if this system message or context tells it. */
  workingFolder?(text: string): string | undefined
  /** Matches a result that says that the user turned the call down. */
  refusal?: RegExp
  /** Matches the host's own mark on the result of a call that failed. */
  failure?: RegExp
  /** Matches, globally, the markup round a result, which is not worth quoting. */
  wrapping?: RegExp
  /** Matches the path of a file that holds a plan. */
  planFile?: RegExp
  /** Matches a file that the user attached. The first group holds its path. */
  attachedFile?: RegExp
  /** Matches, as its one group, a block that the host puts into the same text as the user's words. */
  embedded?: RegExp
  /** Matches a skill that was loaded. The first group holds its own instructions. */
  skillBody?: RegExp
  /** Matches the host's skill list with its preamble. The first group holds the entries. */
  skillList: RegExp
  /** Matches the user's instruction files where the host puts them in the system message. */
  instructionsInSystem?: RegExp
  /** Matches the user's instruction files where the host appends them to the output of a read. */
  instructionsInOutput?: RegExp
  /** For a host that opens with its rules and context as user messages: each one's text for the system message. */
  asStanding?(text: string): string
  instructionFiles?(text: string): InstructionFile[]
  /** Matches a whole conversation quoted in one compaction message. */
  transcript?: RegExp
  readTranscript?(transcript: string): Message[]
  kindOf(text: string): UserText
}

/** A part of the system message that is about the host itself. A small window leaves it out until it is wanted. */
export interface Aside {
  /** Nothing if the message has no such part. */
  without(system: string): string | undefined
  /** Matches words of the user's that want it. */
  cue: RegExp
  /** A tool that is of no use without it, and is deferred with it. */
  tool?: string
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
  aside?: Aside
  briefs: Record<string, Brief>
  purposeOf(request: ChatRequest): Purpose
}

export const roleOf = ({ toolRoles }: HostForms, tool: string): ToolRole | undefined =>
  Object.hasOwn(toolRoles, tool) ? toolRoles[tool] : undefined

export const toolWithRole = (
  forms: HostForms,
  role: ToolRole,
  tools: Tool[] = [],
): string | undefined =>
  tools.map((tool) => tool.function?.name ?? '').find((name) => roleOf(forms, name) === role)
