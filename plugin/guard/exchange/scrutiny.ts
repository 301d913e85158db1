/** Whether the server read all of one request: how much of the reply must wait, and what its usage then shows. */
import type { Fit } from '../../budget/fit.ts'
import { withoutImages } from '../../budget/sizing/images.ts'
import { leastReserve } from '../../budget/sizing/reserve.ts'
import type { ChatRequest } from '../../protocol/chat.ts'
import { type ServerClient, Unreachable } from '../../servers/client.ts'
import { doubtNotice, truncationNotice } from '../messages.ts'
import type { GuardedModel } from '../model.ts'
import type { Notices } from '../notices.ts'
import { expectedSize, type Range, SMALLEST_WINDOW, suspect } from '../truncation.ts'
import { confirm, type Verdict } from './confirm.ts'
import type { Hold } from './listener.ts'

export interface Case {
  model: GuardedModel
  client: ServerClient
  notices: Notices
  /** The request before it was suited to the template. */
  sent: ChatRequest
  suit(request: ChatRequest): ChatRequest
  fit: Fit | undefined
  /** The server counted or checked it, or it is too few bytes to overflow. */
  isSized: boolean
}

export class Scrutiny {
  private readonly case: Case
  private range: Range | undefined
  private verdict: Verdict['is'] | undefined

  constructor(facts: Case) {
    this.case = facts
  }

  private get expected(): Range {
    if (!this.range) {
      const { model, sent } = this.case
      const { least, most } = expectedSize(sent, model.calibration)
      this.range = { least, most: most + withoutImages(sent).images * model.imageTokens }
    }
    return this.range
  }

  /** What a server counted is never overruled. */
  get surelyFits(): boolean {
    const { isSized, model } = this.case
    return (isSized && model.finder.isTold) || this.expected.most <= SMALLEST_WINDOW
  }

  /** Whether it may leave too little room to reply. */
  mayExceed(window: number): boolean {
    return this.expected.most > window - leastReserve(window)
  }

  get hold(): Hold {
    const { model } = this.case
    const { atOverflow } = model.finder
    if (atOverflow === 'refuses' || model.miscounts.value || this.surelyFits) return 'nothing'
    const { most } = this.expected
    if (model.finder.isTold || most <= model.proven) return 'calls'
    return atOverflow === 'cuts' && !model.givenWindow ? 'all' : 'start'
  }

  /** Learns the window if so. */
  async wasTruncated(reported: number | undefined): Promise<boolean> {
    const { model, client, notices, sent, suit, fit } = this.case
    if (!reported || this.hold === 'nothing') return false
    const evidence = {
      sent: suit(sent),
      expected: this.expected,
      reported,
      cuts: model.finder.atOverflow === 'cuts',
      given: model.givenWindow,
      proven: model.proven,
    }
    const suspicion = suspect(evidence)
    if (!suspicion) return false
    const verdict = await confirm(client, evidence, suspicion).catch((error): Verdict => {
      if (error instanceof Unreachable) return { is: 'unknown' }
      throw error
    })
    this.verdict = verdict.is
    const name = model.situation.model
    if (verdict.is === 'whole') model.learnRead(verdict.proven)
    if (verdict.is === 'whole' && suspicion.isShort && !evidence.cuts) model.learnFalseAlarm()
    if (verdict.is === 'uncounted') model.miscounts.learn(true)
    if (verdict.is === 'unknown' && suspicion.isShort)
      notices.say(doubtNotice(name, reported), `doubt ${name}`)
    if (verdict.is !== 'truncated') return false
    const window = model.learnFromTruncation(verdict.from, verdict.below, fit)
    notices.say(truncationNotice(name, reported, window), `truncated ${name} ${window}`)
    return true
  }

  /** Usage that is too low to believe must not teach that text is cheap. */
  learn(reported: number): void {
    const { model, sent, fit } = this.case
    const isBelievable = (this.verdict ?? 'whole') === 'whole' && reported >= this.expected.least
    if (isBelievable && !model.miscounts.value) model.learnFromUsage(sent, fit, reported)
  }
}
