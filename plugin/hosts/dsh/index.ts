/** The DSH plugin. Any throw here would end DSH, so each part runs by itself and only reports a failure. */

import { loadSettings } from '../../config.ts'
import { missingDependencies } from '../../dependencies.ts'
import { wrapGlobalFetch } from '../../guard/global-fetch.ts'
import { Guard } from '../../guard/guard.ts'
import { Notices } from '../../guard/notices.ts'
import { Summaries } from '../../guard/summaries.ts'
import { isTurnedOff, switches } from '../../switches.ts'
import { timeCompaction } from './compaction.ts'
import type { Context } from './context.ts'
import { type Install, isExecutable, rememberPatched, runningInstall } from './install.ts'
import { dshProfile } from './profile.ts'
import { Routes } from './routes.ts'
import { patchAtStartup } from './startup-patch.ts'
import { streaming, watchStreams } from './streams.ts'
import { Board } from './web/board.ts'
import { addCommand } from './web/command.ts'
import { isPageEntry, servePage } from './web/serve.ts'

export const name = 'toolcall-guard'

/** Returns what to tell the user. */
function patch(context: Context, install: Install | undefined, notices: Notices): string {
  const launch = { baseUrl: context.baseUrl, install, isExecutable: isExecutable() }
  const { changed, line } = patchAtStartup(launch)
  if (changed && install)
    notices.attempt('the patched install cannot be recorded', () => rememberPatched(install))
  return line
}

function start(context: Context, options: unknown, notices: Notices, board: Board): void {
  const { settings, problems } = loadSettings(options)
  for (const problem of problems) notices.say(problem)
  switches().repairOff = !settings.repair

  // Repair comes first and needs nothing of DSH's, so it outlives any hook below.
  const guard = new Guard(dshProfile, settings, notices)
  const summaries = new Summaries()
  const routes = new Routes(context, summaries)
  const unwrap = wrapGlobalFetch((next) => guard.wrap(next, (baseUrl) => routes.of(baseUrl)))
  notices.attempt('the plugin will stay on until DSH exits', () => context.effect(() => unwrap))

  const install = notices.attempt("DSH's install was not found", runningInstall)
  const patchLine = settings.repair
    ? patch(context, install, notices)
    : 'skipped the patch: "repair" is off in the settings.'
  // Routine, so it stays out of the page.
  console.error(`${name}: ${patchLine}`)

  const isBudgeted = (provider: string): boolean => {
    const url = routes.addressOf(provider)
    return Boolean(url && guard.budgets(url))
  }
  notices.attempt("requests cannot be tied to DSH's conversations", () => watchStreams(context))
  notices.attempt("DSH's compaction could not be timed", () =>
    timeCompaction(context, { summaries, notices, isBudgeted }),
  )
  guard.onUpdate = (entry, session) => board.update(entry, session)
  addCommand(context, { board, notices, patchLine })
  servePage(context, board, notices)
  guard.activity.loaded(install?.version)
}

/** Synchronous, since the web profile serves requests while an async `apply` is pending. */
export function apply(context: Context, options: unknown): void {
  if (isTurnedOff() || isPageEntry(options)) return
  const board = new Board()
  const notices = new Notices((line) => {
    console.error(line)
    board.post(line, streaming.getStore()?.sessionId)
  })
  const missing = missingDependencies()
  if (missing) notices.say(missing)
  else notices.attempt('could not start', () => start(context, options, notices, board))
}
