/** Reads OpenCode 2's models, tells it their real windows, and holds its own compaction back. */
import type { Fit } from '../../../budget/fit.ts'
import type { Guard, Route } from '../../../guard/guard.ts'
import type { Declared } from '../../../guard/model.ts'
import type { Notices } from '../../../guard/notices.ts'
import type { Summaries } from '../../../guard/summaries.ts'
import { LOOPBACK } from '../../../servers/cloud.ts'
import { loggedWindows } from '../last-window.ts'
import type { Context, HttpEvent, Model, ModelEditor, ModelRef, Registration } from './host.ts'

/** What OpenCode assumes of a model with no `limit`. */
const ASSUMED_WINDOW = 200_000

/** OpenCode compacts near the lesser of `limit.input` and `limit.context`, unless that is not positive. */
const NO_THRESHOLD = -1

const CHAT_PACKAGE = /openai-compatible$|\/chat$/

/** OpenCode finds these servers' models by itself, at whatever address the user gives. */
const DISCOVERED = ['ollama', 'lmstudio', 'vllm']

const keyOf = ({ providerID, id }: ModelRef): string => `${providerID}/${id}`

export class Models {
  private readonly context: Context
  private readonly guard: Guard
  private readonly summaries: Summaries
  private readonly notices: Notices
  private catalogUrls = new Map<string, string | undefined>()
  private readonly known = new Map<string, { selfHosted: boolean; declared: Declared }>()
  private readonly windows = new Map<string, number | undefined>()
  private registration: Registration | undefined
  private overruling: Promise<void> | undefined

  constructor(context: Context, guard: Guard, summaries: Summaries, notices: Notices) {
    this.context = context
    this.guard = guard
    this.summaries = summaries
    this.notices = notices
  }

  /** The user's config is applied after a plugin's set-up, so providers are seen here as the catalog has them. */
  async start(): Promise<void> {
    await this.context.provider.transform((editor) =>
      this.notices.attempt("OpenCode's catalog could not be read", () => {
        this.catalogUrls = new Map(
          editor.list().map(({ provider }) => [provider.id, provider.settings?.baseURL]),
        )
      }),
    )
    await this.register()
  }

  /** Call once start-up is over. The edits then come after the config's, and see the limits that it declares. */
  overruleConfig(): Promise<void> {
    this.overruling ??= this.register()
    return this.overruling
  }

  routeOf({ sessionID, model, kind }: HttpEvent): Route {
    const key = keyOf(model)
    const known = this.known.get(key)
    if (!known) throw new Error(`OpenCode did not list the model ${key}`)
    // Side requests, such as a question beside the turn, say nothing of the conversation's size.
    const session = kind === 'primary' || kind === 'compaction' ? sessionID : undefined
    return {
      selfHosted: known.selfHosted,
      session,
      declared: () => known.declared,
      onFit: (fit) => this.onFit(key, session, fit),
    }
  }

  private onFit(key: string, session: string | undefined, fit: Fit | undefined): void {
    this.summaries.note(key, session, fit)
    const window = fit?.report.window
    if (this.windows.has(key) && this.windows.get(key) === window) return
    this.windows.set(key, window)
    this.context.model
      .reload()
      .catch((error) => this.notices.failure('OpenCode could not be told the window', error))
  }

  private async register(): Promise<void> {
    await this.registration?.dispose()
    this.registration = await this.context.model.transform((editor) =>
      this.notices.attempt("OpenCode's models could not be read", () => {
        // Once the user is at work, a window that is out of date must not lower the host's cap on a reply.
        const logged = this.overruling ? undefined : loggedWindows()
        for (const model of editor.list()) this.edit(model, editor, logged)
      }),
    )
  }

  private edit(
    model: Model,
    editor: ModelEditor,
    logged?: (model: string) => number | undefined,
  ): void {
    const { providerID, id, limit } = model
    const key = keyOf(model)
    const { provider } = editor.provider.get(providerID) ?? {}
    const url = model.settings?.baseURL ?? provider?.settings?.baseURL ?? ''
    const selfHosted = this.isSelfHosted(providerID, provider?.settings?.baseURL, url)
    // The host lowers its cap on the reply as the unfitted request grows, so the model's own is given.
    const declared = {
      window: limit.context === ASSUMED_WINDOW ? undefined : limit.context,
      replyCap: limit.output,
    }
    this.known.set(key, { selfHosted, declared })

    const window = this.windows.get(key)
    const mayBeFitted =
      selfHosted &&
      this.guard.budgets(url) &&
      CHAT_PACKAGE.test(model.package ?? provider?.package ?? '') &&
      !this.summaries.leavesToHost(key)
    if (!window && !mayBeFitted) return
    // The sidebar divides by `context`. Told only that, OpenCode would compact after every step.
    editor.update(providerID, id, (edited) => {
      const context = window ?? logged?.(model.modelID) ?? limit.context
      edited.limit = { ...limit, context, input: NO_THRESHOLD }
    })
  }

  private isSelfHosted(provider: string, providerUrl: string | undefined, url: string): boolean {
    if (LOOPBACK.test(url) || DISCOVERED.includes(provider)) return true
    return !this.catalogUrls.has(provider) || providerUrl !== this.catalogUrls.get(provider)
  }
}
