/** What every host shows of the guard's work: the slash command's answer, and a short live line. */
import { withCommas } from '../text.ts'
import type { LogEntry } from './log.ts'

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

function deedsOf({ report, interventions = {} }: LogEntry): string[] {
  const { rescued, mended, retries, stopped } = interventions
  return [
    rescued && `rescued ${counted(rescued, 'call')}`,
    mended && `mended ${counted(mended, 'call')}`,
    retries?.length && `asked again (${[...new Set(retries)].join(', ')})`,
    stopped && `ended the turn (${stopped})`,
    report?.outcome === 'fitted' && `shortened ${report.reductions.join(', ')}`,
  ].filter((deed) => typeof deed === 'string')
}

function usageOf({ report }: LogEntry): string {
  if (!report) return 'window unknown, so requests go unfitted'
  const { after, window, outcome } = report
  const size = `${withCommas(after)} of ${withCommas(window)} tokens`
  return outcome === 'refused'
    ? `refused at ${size}`
    : `${size} (${Math.round((after / window) * 100)}%)`
}

/** For a footer or a sidebar. */
export const liveLine = (latest: LogEntry): string =>
  [usageOf(latest), ...deedsOf(latest)].join(' · ')

/** One paragraph, since some hosts collapse newlines. */
export function statusText(latest: LogEntry | undefined): string {
  if (!latest) return 'The window is known after the first request to a self-hosted model.'
  const { model, report } = latest
  const deeds = deedsOf(latest)
  return [
    `${model}: ${usageOf(latest)}.`,
    report?.outcome === 'fitted' && `The host sent about ${withCommas(report.before)}.`,
    report?.reply && `The reply had room for ${withCommas(report.reply)}.`,
    deeds.length && `Last step: ${deeds.join('; ')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}
