/** Gathers what happens in one step to a self-hosted server, for the user, the host's display and the log. */
import type { Fit } from '../budget/fit.ts'
import type { Purpose } from '../profile.ts'
import type { Findings } from '../reply/findings.ts'
import type { ServerClient } from '../servers/client.ts'
import { appendToLog, type Interventions, type LogEntry } from './log.ts'
import { cutNotice } from './messages.ts'
import type { GuardedModel } from './model.ts'
import type { Notices } from './notices.ts'
import { rescueNotice } from './reply-messages.ts'

interface RecorderOptions {
  host: string
  purpose: Purpose
  model: GuardedModel
  client: ServerClient
  notices: Notices
  show(entry: LogEntry): void
}

export class StepRecorder {
  private readonly options: RecorderOptions
  /** Missing until the budget has seen the request. `fit` is missing when the window is unknown. */
  private budgeted: { fit: Fit | undefined } | undefined

  constructor(options: RecorderOptions) {
    this.options = options
  }

  fitted(fit: Fit | undefined): void {
    this.budgeted = { fit }
    this.show(this.entry())
  }

  ended(interventions: Interventions, findings?: Findings): void {
    const { notices, purpose } = this.options
    const steppedIn = Object.values(interventions).some(Boolean)
    const entry = { ...this.entry(), ...(steppedIn && { interventions }) }
    // A retry under a schema always comes as text.
    if (interventions.rescued && !interventions.retries) notices.say(rescueNotice(entry.model))
    const isCut = findings
      ? findings.finishReason === 'length' && !findings.firstCall
      : interventions.stopped === 'cut reply'
    if (isCut && purpose !== 'title') notices.sayEachTime(cutNotice(entry, entry.report))
    if (this.budgeted) this.show(entry)
    if (this.budgeted || steppedIn)
      notices.attempt('the request log cannot be written', () => appendToLog(entry))
  }

  private entry(): LogEntry {
    const { host, model, client } = this.options
    return {
      time: new Date().toISOString(),
      host,
      ...model.situation,
      probes: client.probes,
      probeMs: Math.round(client.probeMs),
      report: this.budgeted?.fit?.report,
    }
  }

  private show(entry: LogEntry): void {
    const { purpose, notices, show } = this.options
    if (purpose !== 'title') notices.attempt('the host could not be updated', () => show(entry))
  }
}
