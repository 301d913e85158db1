/** The plugin in OpenCode 2. Repair needs only the two HTTP hooks; any other part may fail by itself. */
import type { Guard } from '../../../guard/guard.ts'
import { Notices } from '../../../guard/notices.ts'
import { statusText } from '../../../guard/status.ts'
import { Summaries } from '../../../guard/summaries.ts'
import { isTurnedOff } from '../../../switches.ts'
import { COMMAND_DESCRIPTION, createGuard, NAME } from '../start.ts'
import { restoreShortIds } from '../stored-ids.ts'
import { Compactions } from './compactions.ts'
import { Display, hideNotices } from './display.ts'
import type { Context, History, SessionHooks } from './host.ts'
import { Models } from './models.ts'
import { Requests } from './requests.ts'

const TURN_END = /^session\.execution\.(succeeded|failed|interrupted)$/

const NOT_SHOWN = 'some notices may not be shown'
const NOT_COMPACTED = 'the conversation could not be compacted'
const NO_MODELS = "OpenCode's models could not be read, so it may compact too often"

function restoreIdsIn({ messages }: History): void {
  const parts = messages.flatMap(({ content }) => content)
  restoreShortIds(parts, 'id')
}

class Plugin {
  private readonly context: Context
  private readonly display: Display
  private readonly notices: Notices
  private readonly summaries = new Summaries()
  private readonly compactions: Compactions
  private readonly stopped = new AbortController()

  constructor(context: Context) {
    this.context = context
    this.display = new Display(context.session)
    this.notices = new Notices((line) => this.display.show(line))
    this.compactions = new Compactions(context, this.summaries)
  }

  async start(): Promise<void> {
    await this.hookDisplay()
    const guard = this.notices.attempt('could not start', () =>
      createGuard(this.context.options, this.notices),
    )
    if (guard) await this.hookGuard(guard)
    // Some notices are shown through the HTTP hooks.
    else await this.hookRequests(new Requests(this.display, (next) => next))
  }

  stop(): void {
    this.stopped.abort()
  }

  private async hookDisplay(): Promise<void> {
    const { context, display } = this
    await this.on('prompt', NOT_SHOWN, async (event) => {
      const wasKnown = display.clientOf(event.sessionID)
      await display.onPrompt(event)
      // The background service outlives many conversations, and each should hear what concerns it.
      if (!wasKnown && display.clientOf(event.sessionID)) this.notices.forget()
    })
    await this.on('context', NOT_SHOWN, (history) => display.onStep(history))
    await this.on('compaction', NOT_SHOWN, hideNotices)
    await this.on('generate', NOT_SHOWN, hideNotices)
    await this.on('experimental.idle', NOT_SHOWN, ({ sessionID }) => display.onAnswered(sessionID))
    await this.attempt(NOT_SHOWN, () =>
      context.tool.hook('execute.before', (call) =>
        this.attempt(NOT_SHOWN, () => display.onTool(call)),
      ),
    )
  }

  private async hookGuard(guard: Guard): Promise<void> {
    const { context, display } = this
    const models = new Models(context, guard, this.summaries, this.notices)
    const requests = new Requests(display, (next, event) =>
      guard.wrap(next, () => models.routeOf(event)),
    )
    if (!(await this.hookRequests(requests))) return
    guard.activity.loaded(context.app?.version)

    for (const hook of ['context', 'compaction', 'generate'] as const)
      await this.on(hook, 'call IDs could not be restored', restoreIdsIn)
    await this.attempt(NO_MODELS, () => models.start())
    await this.on('prompt', NO_MODELS, () => models.overruleConfig())
    // A plain client may exit at the end of a turn, so its summary is made before the next.
    await this.on('prompt', NOT_COMPACTED, ({ sessionID }) =>
      this.compactions.startIfDue(sessionID),
    )
    await this.attempt(`/${NAME} could not be added`, () =>
      context.command.transform((commands) =>
        commands.add({
          name: NAME,
          description: COMMAND_DESCRIPTION,
          execute: ({ sessionID }) => display.post(sessionID, statusText(guard.latest)),
        }),
      ),
    )
  }

  private async hookRequests(requests: Requests): Promise<boolean | undefined> {
    void this.attempt('the ends of turns cannot be followed', () => this.followEvents(requests))
    const unguarded = 'requests are not guarded'
    // No request may be changed unless its response will be.
    return (
      (await this.on('http.response', unguarded, (event) => requests.onResponse(event))) &&
      this.on('http.request', unguarded, (event) => requests.onRequest(event))
    )
  }

  private async followEvents(requests: Requests): Promise<void> {
    const { signal } = this.stopped
    for await (const { type, data } of this.context.event.subscribe({ signal })) {
      const session = data?.sessionID
      if (!session) continue
      if (type === 'session.compaction.failed') this.compactions.onFailure(session)
      const ending = TURN_END.exec(type)?.[1]
      if (!ending) continue
      requests.onTurnEnd(session, ending === 'succeeded')
      this.display.onTurnEnd(session)
      if (this.display.clientOf(session) === 'tui') await this.afterTurnInTui(session, ending)
    }
  }

  /** A compaction ends as a turn does, so notices can wait for that. Before it they would cost a step. */
  private async afterTurnInTui(session: string, ending: string): Promise<void> {
    const compacts =
      ending === 'succeeded' &&
      (await this.attempt(NOT_COMPACTED, () => this.compactions.startIfDue(session)))
    if (!compacts) await this.attempt(NOT_SHOWN, () => this.display.flush(session))
  }

  /** Resolves to true once the hook is in place. A throw in one would end the turn. */
  private on<Name extends keyof SessionHooks>(
    name: Name,
    failure: string,
    handle: (event: SessionHooks[Name]) => unknown,
  ): Promise<boolean | undefined> {
    return this.attempt(failure, async () => {
      await this.context.session.hook(name, (event) => this.attempt(failure, () => handle(event)))
      return true
    })
  }

  private async attempt<Result>(
    failure: string,
    work: () => Result,
  ): Promise<Awaited<Result> | undefined> {
    try {
      return await work()
    } catch (error) {
      this.notices.failure(failure, error)
      return undefined
    }
  }
}

export async function setup(context: Context): Promise<(() => void) | undefined> {
  // Version 1.19 calls this too, with a context that has no sessions.
  if (isTurnedOff() || !context.session) return undefined
  const plugin = new Plugin(context)
  await plugin.start()
  return () => plugin.stop()
}
