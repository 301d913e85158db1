/** The pi extension. A throw while it loads would end pi, so each part runs by itself and only reports a failure. */
import { loadSettings } from '../../config.ts'
import { missingDependencies } from '../../dependencies.ts'
import { wrapGlobalFetch } from '../../guard/global-fetch.ts'
import { Guard } from '../../guard/guard.ts'
import { Notices } from '../../guard/notices.ts'
import { liveLine, statusText } from '../../guard/status.ts'
import { Summaries } from '../../guard/summaries.ts'
import { isTurnedOff } from '../../switches.ts'
import { timeCompaction } from './compaction.ts'
import { Display } from './display.ts'
import type { Context, Pi } from './host.ts'
import { runningVersion } from './install.ts'
import { RealLimits } from './limits.ts'
import { piProfile } from './profile.ts'
import { isSelfHosted, routeOf } from './routes.ts'

/** Set on a session by the first copy of the extension, so that a second registration stays out of its way. */
const OWNER = Symbol.for('toolcall-guard.owner')

/** Calls `begin` when the session starts, unless another copy has taken it. Calls `end` when this copy is to stop. */
function followSession(pi: Pi, begin: (context: Context) => void, end: () => void): void {
  let release = (): unknown => undefined
  pi.on('session_start', (_event, context) => {
    const { sessionManager: session } = context
    if (OWNER in session) return Reflect.get(session, OWNER) === pi ? undefined : end()
    Object.defineProperty(session, OWNER, { value: pi, configurable: true })
    release = () => Reflect.deleteProperty(session, OWNER)
    begin(context)
  })
  // /reload, /new and /resume each end the session and load the extension again.
  pi.on('session_shutdown', () => {
    release()
    end()
  })
}

function start(pi: Pi, display: Display, notices: Notices): void {
  const { settings, problems } = loadSettings()
  const guard = new Guard(piProfile, settings, notices)
  const summaries = new Summaries()
  const limits = new RealLimits()

  // This comes first and needs nothing of pi's, so calls are repaired whatever fails below.
  const unwrap = wrapGlobalFetch((next) =>
    guard.wrap(next, (baseUrl) => {
      if (!display.context) throw new Error('pi has not given the extension its session')
      return routeOf(baseUrl, display.context, { summaries, limits })
    }),
  )
  guard.onUpdate = (entry) => display.live(liveLine(entry))

  const isBudgeted = (context: Context): boolean => {
    const { model } = context
    return Boolean(model?.baseUrl && isSelfHosted(model, context) && guard.budgets(model.baseUrl))
  }
  const begin = (context: Context): void => {
    display.context = context
    for (const problem of problems) notices.say(problem)
    notices.attempt("pi's compaction could not be timed", () =>
      timeCompaction(pi, { summaries, notices, display, isBudgeted }),
    )
    notices.attempt('the slash command could not be added', () =>
      pi.registerCommand('toolcall-guard', {
        description: 'Show the window and what was done to the last request',
        handler: async () => display.show(statusText(guard.latest), 'info'),
      }),
    )
    pi.on('model_select', () => display.live(undefined))
  }
  const end = (): void => {
    unwrap()
    limits.restore()
    display.context = undefined
  }
  notices.attempt("pi's events could not be followed", () => followSession(pi, begin, end))
  guard.activity.loaded(notices.attempt("pi's version could not be read", runningVersion))
}

export default function toolcallGuard(pi: Pi): void {
  if (isTurnedOff()) return
  const display = new Display()
  const notices = new Notices((line) => display.show(line))
  notices.attempt('could not start', () => {
    const missing = missingDependencies()
    if (!missing) return start(pi, display, notices)
    pi.on('session_start', (_event, context) => {
      display.context = context
      notices.say(missing)
    })
  })
}
