/** The DSH plugin. Any throw here would end DSH, so each part runs by itself and only reports a failure. */

import { loadSettings } from '../../config.ts'
import { missingDependencies } from '../../dependencies.ts'
import { wrapGlobalFetch } from '../../guard/global-fetch.ts'
import { Guard } from '../../guard/guard.ts'
import { Notices } from '../../guard/notices.ts'
import { Summaries } from '../../guard/summaries.ts'
import { isTurnedOff, switches } from '../../switches.ts'
import { timeCompaction } from './compaction.ts'
import { type Context, providersOf } from './context.ts'
import { dshProfile } from './profile.ts'
import { dshRoutes } from './routes.ts'
import { patchAtStartup } from './startup-patch.ts'
import { stateLine } from './state-line.ts'

export const name = 'toolcall-guard'

function start(context: Context, options: unknown, notices: Notices): void {
  const { settings, problems } = loadSettings(options)
  for (const problem of problems) notices.say(problem)
  switches().repairOff = !settings.repair
  const patch = settings.repair
    ? patchAtStartup(context.baseUrl)
    : 'skipped the patch: "repair" is off in the settings.'
  notices.say(patch)

  const guard = new Guard(dshProfile, settings, notices)
  const summaries = new Summaries()
  const routeOf = dshRoutes(context, summaries)
  context.effect(() => wrapGlobalFetch((next) => guard.wrap(next, routeOf)))

  const isBudgeted = (provider: string): boolean => {
    const url = providersOf(context)[provider]?.baseURL
    return Boolean(url && guard.budgets(url))
  }
  timeCompaction(context, { summaries, notices, isBudgeted })

  context.inject(['commands'], (scope) => {
    const description = 'Show the patch, the window and the last request'
    const handler = () => ({ kind: 'success' as const, text: stateLine(patch, guard.latest) })
    notices.attempt('the slash command could not be added', () =>
      scope.effect(() => scope.commands.register({ name, description, handler })),
    )
  })
}

/** Synchronous, since the web profile serves requests while an async `apply` is pending. */
export function apply(context: Context, options: unknown): void {
  if (isTurnedOff()) return
  const notices = new Notices((line) => console.error(line))
  const missing = missingDependencies()
  if (missing) notices.say(missing)
  else notices.attempt('could not start', () => start(context, options, notices))
}
