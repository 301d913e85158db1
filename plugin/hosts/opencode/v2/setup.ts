/** The plugin in OpenCode 2. Repair needs only the two HTTP hooks; any other part may fail by itself. */
import type { Guard } from '../../../guard/guard.ts'
import { Notices } from '../../../guard/notices.ts'
import { statusText } from '../../../guard/status.ts'
import { Summaries } from '../../../guard/summaries.ts'
import { isTurnedOff } from '../../../switches.ts'
import { COMMAND_DESCRIPTION, createGuard, NAME } from '../start.ts'
import { restoreShortIds } from '../stored-ids.ts'
import { allowsAutoCompaction } from './config.ts'
import { Display, hideNotices } from './display.ts'
import type { Context, History } from './host.ts'
import { Models } from './models.ts'
import { Requests } from './requests.ts'

const TURN_END = /^session\.execution\.(succeeded|failed|interrupted)$/

const NOT_SHOWN = 'a notice could not be shown'
const NOT_COMPACTED = 'the conversation could not be compacted'
const NOT_RESTORED = 'call IDs could not be restored'
const NO_MODELS = "OpenCode's models could not be read, so it may compact too often"

const WITH_HISTORY = ['context', 'compaction', 'generate'] as const

function restoreIdsIn({ messages }: History): void {
  const parts = messages.flatMap(({ content }) => content)
  restoreShortIds(parts, 'id')
}

class Plugin {
  private readonly context: Context
  private readonly display: Display
  private readonly notices: Notices
  private readonly summaries = new Summaries()
  private readonly stopped = new AbortController()

  constructor(context: Context) {
    this.context = context
    this.display = new Display(context.session)
    this.notices = new Notices((line) => this.display.show(line))
  }

  async start(): Promise<void> {
    await this.attempt(NOT_SHOWN, () => this.hookDisplay())
    await this.attempt('could not start', async () => {
      const guard = createGuard(this.context.options, this.notices)
      if (guard) await this.hookGuard(guard)
      else await this.hookRequests(new Requests(this.display, (next) => next))
    })
  }

  stop(): void {
    this.stopped.abort()
  }

  private async hookDisplay(): Promise<void> {
    const { context, display } = this
    const { session } = context
    await session.hook(
      'prompt',
      this.safely(NOT_SHOWN, (event) => display.onPrompt(event)),
    )
    await session.hook(
      'context',
      this.safely(NOT_SHOWN, (event) => display.onStep(event)),
    )
    await session.hook('compaction', this.safely(NOT_SHOWN, hideNotices))
    await session.hook('generate', this.safely(NOT_SHOWN, hideNotices))
    await context.tool.hook(
      'execute.before',
      this.safely(NOT_SHOWN, (call) => display.onTool(call)),
    )
    await session.hook(
      'experimental.idle',
      this.safely(NOT_SHOWN, ({ sessionID }) => display.onAnswered(sessionID)),
    )
  }

  private async hookGuard(guard: Guard): Promise<void> {
    const { context, display } = this
    const models = new Models(context, guard, this.summaries, this.notices)
    await this.hookRequests(
      new Requests(display, (next, event) => guard.wrap(next, () => models.routeOf(event))),
    )
    guard.activity.loaded(context.app?.version)

    await this.attempt(NOT_RESTORED, async () => {
      for (const hook of WITH_HISTORY)
        await context.session.hook(hook, this.safely(NOT_RESTORED, restoreIdsIn))
    })
    await this.attempt(NO_MODELS, async () => {
      await models.start()
      await context.session.hook(
        'prompt',
        this.safely(NO_MODELS, () => models.overruleConfig()),
      )
    })
    // A plain client may have exited at the end of the turn, so its summary is made before the next.
    await this.attempt(NOT_COMPACTED, () =>
      context.session.hook(
        'prompt',
        this.safely(NOT_COMPACTED, ({ sessionID }) => this.summariseIfDue(sessionID)),
      ),
    )
    await this.attempt(`/${NAME} could not be added`, () => this.addCommand(guard))
  }

  private async hookRequests(requests: Requests): Promise<void> {
    const { session } = this.context
    const unguarded = 'a request went unguarded'
    // In this order, so that no request is changed whose response would not be.
    await session.hook(
      'http.response',
      this.safely(unguarded, (event) => requests.onResponse(event)),
    )
    await session.hook(
      'http.request',
      this.safely(unguarded, (event) => requests.onRequest(event)),
    )
    void this.attempt('the ends of turns cannot be followed', () => this.followTurns(requests))
  }

  private async addCommand(guard: Guard): Promise<void> {
    await this.context.command.transform((commands) =>
      commands.add({
        name: NAME,
        description: COMMAND_DESCRIPTION,
        execute: ({ sessionID }) => this.display.post(sessionID, statusText(guard.latest)),
      }),
    )
  }

  private async followTurns(requests: Requests): Promise<void> {
    const { signal } = this.stopped
    for await (const { type, data } of this.context.event.subscribe({ signal })) {
      const ending = TURN_END.exec(type)?.[1]
      const session = data?.sessionID
      if (!ending || !session) continue
      requests.onTurnEnd(session, ending === 'succeeded')
      await this.attempt(NOT_SHOWN, () => this.display.onTurnEnd(session))
      if (ending === 'succeeded' && this.display.clientOf(session) === 'tui')
        await this.attempt(NOT_COMPACTED, () => this.summariseIfDue(session))
    }
  }

  private async summariseIfDue(sessionID: string): Promise<void> {
    if (this.summaries.take(sessionID) && allowsAutoCompaction(this.context.location.directory))
      await this.context.session.compact({ sessionID })
  }

  /** A throw in a hook would end the turn. */
  private safely<Event>(
    what: string,
    handle: (event: Event) => unknown,
  ): (event: Event) => Promise<void> {
    return (event) => this.attempt(what, () => handle(event))
  }

  private async attempt(what: string, work: () => unknown): Promise<void> {
    try {
      await work()
    } catch (error) {
      this.notices.failure(what, error)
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
