/** One request's budget, from the log or from a file. It is what `budget --json` prints. */
import type { Report } from '../../../plugin/budget/report.ts'
import { loadSettings } from '../../../plugin/config.ts'
import { GuardError } from '../../../plugin/errors.ts'
import { logFile } from '../../../plugin/guard/log.ts'
import type { Situation } from '../../../plugin/guard/messages.ts'
import { settingsFile } from '../../../plugin/paths.ts'
import { runOwn } from '../../shared/finding.ts'
import { latestRequest } from '../request-log.ts'

export interface Statement extends Report, Situation {
  /** Of a logged request. */
  time?: string
  /** Missing for a request from an unknown client. */
  host?: string
  /** Whether the request as given leaves the reply its reserve. */
  fits: boolean
  /** How `before` and `fits` are known. `method` tells the same of `after`. */
  methodBefore: Report['method']
}

function unfitted(model: string): GuardError {
  const went = `The latest request, to ${model}, went unfitted`
  return loadSettings().settings.budget
    ? new GuardError(
        `${went}: its window is not known.`,
        `State it as "window" in ${settingsFile()}, or ${runOwn('doctor')}`,
      )
    : new GuardError(
        `${went}: "budget" is off.`,
        `Remove that from ${settingsFile()}, or name a saved request.`,
      )
}

export function statementFromLog(): Statement {
  const entry = latestRequest()
  if (!entry) {
    throw new GuardError(
      `No request is logged yet in ${logFile()}.`,
      'Send a message in a host that has the plugin, or name a saved request.',
    )
  }
  const { time, host, model, server, source, report } = entry
  if (!report) throw unfitted(model)
  const { outcome, before, reserve, window, method } = report
  const fits = outcome === 'unchanged' || (outcome === 'fitted' && before + reserve <= window)
  return {
    time,
    host,
    model,
    server,
    source,
    ...report,
    fits,
    methodBefore: outcome === 'unchanged' ? method : 'estimated',
  }
}
