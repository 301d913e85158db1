import type { LogEntry } from '../../guard/log.ts'
import { withCommas } from '../../text.ts'

/** The answer to the slash command. DSH's UI collapses newlines. */
export function stateLine(patch: string, latest: LogEntry | undefined): string {
  const start = `Patch: ${patch.replace(/\.$/, '')}.`
  if (!latest) return `${start} Window: known after the first request to a self-hosted model.`
  if (!latest.report) return `${start} Window of ${latest.model}: unknown, so requests go unfitted.`
  const { window, outcome, before, after, reply } = latest.report
  const outcomes = {
    unchanged: `${withCommas(after)} tokens, unchanged, with ${withCommas(reply)} for the reply`,
    fitted: `fitted from ${withCommas(before)} to ${withCommas(after)} tokens, with ${withCommas(reply)} for the reply`,
    refused: `refused, at ${withCommas(after)} tokens`,
  }
  return `${start} Window of ${latest.model}: ${withCommas(window)}. Last request: ${outcomes[outcome]}.`
}
