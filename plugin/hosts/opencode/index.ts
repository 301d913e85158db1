/** The OpenCode plugin. OpenCode takes every export for a plugin, so there must be no other. */

import { loadSettings } from '../../config.ts'
import { missingDependencies } from '../../dependencies.ts'
import { Guard } from '../../guard/guard.ts'
import { Notices } from '../../guard/notices.ts'
import { Summaries } from '../../guard/summaries.ts'
import { isTurnedOff } from '../../switches.ts'
import { Display, isOneTurn } from './display.ts'
import type { Client, Hooks } from './host.ts'
import { openCodeProfile } from './profile.ts'
import { Providers } from './providers.ts'
import { restoreShortIds } from './stored-ids.ts'

/** Set on the config by the first copy of the plugin, so that a second registration stays out of its way. */
const OWNER = Symbol.for('toolcall-guard.owner')

export default async function toolcallGuard(
  { client }: { client: Client },
  options?: unknown,
): Promise<Hooks> {
  if (isTurnedOff()) return {}
  const display = new Display(client)
  const notices = new Notices((line) => display.show(line))
  const missing = missingDependencies()
  if (missing) {
    notices.say(missing)
    return { 'chat.headers': async () => display.open() }
  }
  const { settings, problems } = loadSettings(options)
  const summaries = new Summaries()
  const providers = new Providers(new Guard(openCodeProfile, settings, notices), summaries, notices)
  let isOwner = true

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

  // A throw in a hook ends OpenCode or the turn.
  return {
    async config(config) {
      notices.attempt('could not start', () => {
        if (!(OWNER in config)) Object.defineProperty(config, OWNER, { value: providers })
        isOwner = Reflect.get(config, OWNER) === providers
        if (!isOwner) return
        for (const problem of problems) notices.say(problem)
        providers.configure(config)
      })
    },
    async 'chat.headers'(input, output) {
      if (!isOwner) return
      display.open()
      notices.attempt('a request could not be followed', () =>
        Object.assign(output.headers, providers.prepare(input)),
      )
    },
    async 'experimental.chat.messages.transform'(_input, output) {
      notices.attempt('call IDs could not be restored', () => restoreShortIds(output.messages))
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
