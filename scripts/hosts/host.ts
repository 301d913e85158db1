/** What the command line needs to know of a host. Each host's folder fills this in. */
import type { Command, Option } from 'commander'
import type { HostProfile } from '../../plugin/profile.ts'
import type { SettingChange } from '../shared/edit/settings.ts'
import type { Finding } from '../shared/finding.ts'
import type { Receipt } from '../shared/receipt.ts'

/** A command's parsed options, among them those that hosts add. */
export type CommandOptions = Record<string, unknown>

/** The part that `--help` needs. It imports nothing heavy. */
export interface HostEntry {
  /** For `--host`. It is also the host's command. */
  name: string
  title: string
  /** Giving one of these limits the command to this host. */
  options?: Record<'setup' | 'status', Option[]>
  declareCommands?(program: Command): void
  load(): Promise<HostSupport>
}

export type Host = HostEntry & HostSupport

export interface HostSupport {
  /** Its name is the `host` of log entries and activity records. */
  profile: HostProfile
  /** The releases that the tests run, oldest first. */
  tested: string[]
  /** Exists once the host has run, even if it is not on PATH. */
  traceFolder(): string
  findVersion(): string | undefined
  registrar: Registrar
  /** Every registration that holds in the working folder. Throws a GuardError if a file does not parse. */
  registrations(): Registration[]
  /** Every provider that has a URL of its own. Throws a GuardError if a file does not parse. */
  routes(): HostRoute[]
  /**
   * By the host's own conversations: whether it has had a reply from one of `providers` that it asked
   * for after `since`, in milliseconds. Throws a GuardError if they cannot be read.
   */
  hasAskedSince(since: number, providers: string[]): boolean
  /** The changes that add a model to a route and make it the default. `changeSettings` makes them. */
  selectModel(choice: ModelChoice, route: HostRoute): SettingChange[]
  advice: Advice
  /** Whether calls are repaired even without the plugin. */
  repairsAlone?(): boolean
  /** Further checks for `doctor`. */
  checks?(state: { pluginLoads: boolean }): Promise<Finding[]>
  /** What `status` shows besides. */
  status?(options: CommandOptions): StatusReport
}

export interface StatusReport {
  lines: string[]
  /** For `--json`. */
  fields: object
}

export interface Registration {
  /** Made by our set-up, by the host's own command, or by an entry or script in its config. */
  route: 'setup' | 'plugin manager' | 'config'
  file: string
  /** Completes "To remove it, ...". */
  howToRemove: string
  /** The host's profile that it is for. Missing when it holds for all. */
  profile?: string | undefined
}

/** Puts the installed copy into a host's folders, and takes it out again. */
export interface Registrar {
  /** The folders that `setup` works on with these options, `uninstall` among them. */
  folders(options: CommandOptions): string[]
  title(folder: string): string
  /** Whether set-up's own registration is there. */
  has(folder: string): boolean
  /** Returns what the user should know of it. */
  add(folder: string, receipt: Receipt): Finding[]
  remove(folder: string): void
  /** Every registration that holds for the folder in all projects, by any route. */
  registrationsIn(folder: string): Registration[]
  /** What one of the host's own options does in place of an install. */
  instead?(options: CommandOptions): Promise<void> | undefined
  afterInstall?(): Promise<Finding[]>
  /** Runs before the installed copy is deleted. */
  afterUninstall?(): void
}

export interface HostRoute {
  provider: string
  /** The file to edit. */
  file: string
  url: string
  key?: unknown
  headers?: Record<string, string> | undefined
  /** By the name that the server is sent, with the window that the host is told. */
  models: { id: string; window?: number | undefined }[]
  /** The host's default model, if this route has it. */
  selected?: string | undefined
  /** Only the working folder's config names this remote URL, so it is not asked unless the user names it too. */
  fromProject?: boolean
  /** Why the host may fail to use the route. */
  problems: Finding[]
  /** Why the server cannot be asked as the host would ask it. */
  obstacle?: Finding | undefined
  /** The route speaks another API than Chat Completions. `remedy` gives the settings that would be guarded. */
  unguarded?: { api: string; remedy: string } | undefined
}

export interface ModelChoice {
  model: string
  /** The window to declare to the host, if any. */
  window?: number | undefined
  /** A model of the route whose other settings the new one gets. */
  like?: string
}

export interface Advice {
  /** The command that installs the host. */
  install: string
  /** Completes "If HOST is running, ...". */
  restart: string
  /** The setting, in quotes, that declares a model's window. */
  windowKey: string
  /** The settings of a provider that is guarded, such as `"api": "openai-completions"`. */
  guardedApi: string
  /** In Qwen's tokens, with no skills, MCP servers or AGENTS.md. */
  stockFirstRequest(version: string | undefined): number
  /** The same once it is fitted to its smallest. */
  leastFirstRequest(version: string | undefined): number
  /** Matches the start of the name of an MCP server's tool. The first group is the server. */
  mcpPrefix: RegExp
  /** Completes "Turn off the MCP server NAME: ...". */
  turnOffMcpServer: string
  /** A sentence on moving a running conversation to a model that was just added. */
  switchModel(provider: string, model: string): string
  /** Settings to merge by hand, which also add the provider if there is no `route` yet. `intro` ends in a colon. */
  snippet(
    choice: ModelChoice & { url: string },
    route: HostRoute | undefined,
  ): { intro: string; text: string }
}
