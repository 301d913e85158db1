/** The pi extension. A throw while it loads would end pi. */
import { loadSettings } from '../../config.ts'
import { missingDependencies } from '../../dependencies.ts'
import { wrapGlobalFetch } from '../../guard/global-fetch.ts'
import { Guard } from '../../guard/guard.ts'
import { Notices } from '../../guard/notices.ts'
import { isTurnedOff } from '../../switches.ts'
import { piProfile } from './profile.ts'

interface Model {
  contextWindow?: number
  maxTokens?: number
}

interface Pi {
  on(event: string, handler: (event: unknown, context: { model?: Model }) => void): void
}

function start(pi: Pi, notices: Notices): void {
  const { settings, problems } = loadSettings(undefined)
  for (const problem of problems) notices.say(problem)
  const guard = new Guard(piProfile, settings, notices)
  let model: Model | undefined
  const declared = () => ({ window: model?.contextWindow, replyCap: model?.maxTokens })
  const unwrap = wrapGlobalFetch((next) => guard.wrap(next, () => ({ selfHosted: true, declared })))
  pi.on('before_agent_start', (_event, context) => {
    model = context.model
  })
  pi.on('session_shutdown', unwrap)
}

export default function toolcallGuard(pi: Pi): void {
  if (isTurnedOff()) return
  const notices = new Notices((line) => process.stderr.write(`${line}\n`))
  const missing = missingDependencies()
  if (missing) notices.say(missing)
  else notices.attempt('could not start', () => start(pi, notices))
}
