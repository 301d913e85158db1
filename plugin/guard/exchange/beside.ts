/**
 * Ollama takes as long to check a prompt's size as to start on the prompt. So where the answer is all but sure,
 * the fit takes it as given, and the check runs beside the request. Nothing is passed on until it says yes.
 */

import type { Fit } from '../../budget/fit.ts'
import type { Calibration } from '../../budget/sizing/calibration.ts'
import { sum } from '../../budget/sizing/estimate.ts'
import { type Counter, estimateVisible } from '../../budget/sizing/prompt-sizer.ts'
import { withCap } from '../../budget/sizing/reserve.ts'
import type { ChatRequest } from '../../protocol/chat.ts'
import { expectedSize } from '../truncation.ts'

/** A prompt within this share of the window leaves the reply its usual reserve. */
const ROOMY_SHARE = 0.75

/** More than a template adds to a message. */
const MESSAGE_ALLOWANCE = 16

export type Check = () => Promise<boolean | undefined>

interface Assumption {
  isWithin(bound: number): Promise<boolean | undefined>
  request: ChatRequest
  bound: number
}

export class Assumptions {
  private readonly calibration: Calibration
  private readonly window: number
  /** Of the latest question, if it was not really asked. */
  private latest: Assumption | undefined

  constructor(calibration: Calibration, window: number) {
    this.calibration = calibration
    this.window = window
  }

  over(counter: Counter): Counter {
    return async (request) => {
      this.latest = undefined
      const isWithin = await counter(request)
      if (typeof isWithin !== 'function') return isWithin
      const most = Math.ceil(expectedSize(request, this.calibration).most)
      const likely = () => estimateVisible(request) * this.calibration.scale
      return async (asked) => {
        const isSafe = most <= asked || (most <= this.window * ROOMY_SHARE && likely() <= asked)
        const bound = Math.max(most, asked)
        this.latest = isSafe ? { isWithin, request, bound } : undefined
        return isSafe || isWithin(asked)
      }
    }
  }

  /** The check that a fit still rests on, and the fit with no more room to reply than was assumed. */
  settle(fit: Fit): { fit: Fit; check?: Check } {
    const { request, report } = fit
    if (!this.latest || !request || report.method !== 'checked') return { fit }
    const { isWithin } = this.latest
    const bound = Math.min(this.latest.bound, this.window - report.reserve)
    const isProven = this.isProvenWithin(this.latest.request, this.window - report.reserve)
    const reply = Math.min(report.reply, this.window - bound)
    const method = isProven ? 'bounded' : 'checked'
    return {
      check: isProven ? undefined : () => isWithin(bound),
      fit: { ...fit, request: withCap(request, reply), report: { ...report, reply, method } },
    }
  }

  /**
   * No token is shorter than a byte, so a counted prompt with a little more needs no check at all. Only the room beyond
   * the reserve then rests on the estimate, which is close for text that is nearly all ASCII.
   */
  private isProvenWithin(request: ChatRequest, limit: number): boolean {
    const { known, fresh } = this.calibration.split(request)
    const bytes = sum(fresh, (piece) => Buffer.byteLength(piece))
    const isPlain = bytes <= sum(fresh, ({ length }) => length) * 1.05
    return (
      known !== undefined && isPlain && known + bytes + fresh.length * MESSAGE_ALLOWANCE <= limit
    )
  }
}
