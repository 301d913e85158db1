/**
 * Ollama takes as long to check a prompt's size as to start on the prompt. So where the answer is all but sure,
 * the fit takes it as given, and the check runs beside the request. Nothing is passed on until it says yes.
 */

import type { Fit } from '../../budget/fit.ts'
import type { Calibration } from '../../budget/sizing/calibration.ts'
import { type Counter, estimateVisible } from '../../budget/sizing/prompt-sizer.ts'
import { withCap } from '../../budget/sizing/reserve.ts'
import { expectedSize } from '../truncation.ts'

/** A prompt within this share of the window leaves the reply its usual reserve. */
const ROOMY_SHARE = 0.75

export type Check = () => Promise<boolean | undefined>

export class Assumptions {
  private readonly calibration: Calibration
  private readonly window: number
  /** Of the latest question, if it was not really asked. */
  private latest: { check: Check; bound: number } | undefined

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
      return async (bound) => {
        const isSafe = most <= bound || (most <= this.window * ROOMY_SHARE && likely() <= bound)
        const assumed = Math.max(most, bound)
        this.latest = isSafe ? { check: () => isWithin(assumed), bound: assumed } : undefined
        return isSafe || isWithin(bound)
      }
    }
  }

  /** The check that a fit still rests on, and the fit with no more room to reply than that check will prove. */
  settle(fit: Fit): { fit: Fit; check?: Check } {
    if (!this.latest || !fit.request || fit.report.method !== 'checked') return { fit }
    const { check, bound } = this.latest
    const reply = Math.min(fit.report.reply, this.window - bound)
    return {
      check,
      fit: { ...fit, request: withCap(fit.request, reply), report: { ...fit.report, reply } },
    }
  }
}
