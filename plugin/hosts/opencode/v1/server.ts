/** The plugin in OpenCode 1. A throw in a hook ends OpenCode or the turn. */
import type { Guard } from '../../../guard/guard.ts'
import { Notices } from '../../../guard/notices.ts'
import { statusText } from '../../../guard/status.ts'
import { Summaries } from '../../../guard/summaries.ts'
import { isTurnedOff } from '../../../switches.ts'
import { COMMAND_DESCRIPTION, createGuard, NAME } from '../start.ts'
import { restoreShortIds } from '../stored-ids.ts'
import { binaryVersion } from '../version.ts'
import { Display, isOneTurn, refreshSidebar } from './display.ts'
import type { Client, Hooks } from './host.ts'
import { Limits } from './limits.ts'
import { Providers } from './providers.ts'

interface Input {
  client: Client
  directory: string
}

/** Every copy of the plugin in one project is given the same client. The first copy marks it and does the work. */
const OWNER = Symbol.for('toolcall-guard.owner')

export async function server(input: Input, options?: unknown): Promise<Hooks> {
  if (isTurnedOff() || OWNER in input.client) return {}
  Object.defineProperty(input.client, OWNER, { value: true })
  const display = new Display(input.client)
  const notices = new Notices((line) => display.show(line))
  const guard = notices.attempt('could not start', () => createGuard(options, notices))
  if (!guard) return { 'chat.headers': async () => display.open() }
  return hooksOf(input, guard, display, notices)
}

function hooksOf(
  { client, directory }: Input,
  guard: Guard,
  display: Display,
  notices: Notices,
): Hooks {
  const summaries = new Summaries()
  const limits = new Limits(summaries, () => refreshSidebar(directory))
  const providers = new Providers(guard, limits, notices)
  providers.wrapGlobalFetch()
  guard.activity.loaded(binaryVersion())

  async function summariseIfDue(id: string): Promise<void> {
    const model = providers.models.get(id)
    if (!summaries.take(id) || !model || isOneTurn || providers.config.compaction?.auto === false)
      return
    // A subagent's session is over when it falls idle.
    if ((await client.session.get({ path: { id } })).data?.parentID) return
    await client.session.summarize({
      path: { id },
      body: { providerID: model.providerID, modelID: model.id },
    })
  }

  return {
    async config(config) {
      notices.attempt("OpenCode's providers could not be read", () => {
        providers.configure(config)
        const command = { template: '', description: COMMAND_DESCRIPTION }
        config.command = { ...config.command, [NAME]: command }
      })
    },
    async 'chat.headers'(input, output) {
      display.open()
      notices.attempt('a request could not be followed', () =>
        Object.assign(output.headers, providers.prepare(input)),
      )
    },
    async 'command.execute.before'({ command }) {
      if (command !== NAME) return
      const status = statusText(guard.latest)
      display.answer(status)
      // Nothing else keeps a command from going to the model.
      throw new Error(status)
    },
    async 'experimental.chat.messages.transform'(_input, output) {
      notices.attempt('call IDs could not be restored', () =>
        restoreShortIds(
          output.messages.flatMap(({ parts }) => parts),
          'callID',
        ),
      )
    },
    async event({ event }) {
      const id = event.type === 'session.idle' && event.properties?.sessionID
      if (id)
        summariseIfDue(id).catch((error) =>
          notices.failure('the conversation could not be compacted', error),
        )
    },
  }
}
