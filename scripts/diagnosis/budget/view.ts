/** A request's budget as lines of text. */
import type { Part } from '../../../plugin/budget/report.ts'
import { printable } from '../../../plugin/errors.ts'
import { howToGetRoom } from '../../../plugin/guard/messages.ts'
import { withCommas } from '../../../plugin/text.ts'
import { clip, wrap, wrapAdvice } from '../../shared/terminal.ts'
import type { Saving } from './savings.ts'
import type { Statement } from './statement.ts'

const BAR = 56
const NAME = 56

const LABELS: Record<Part['kind'], string> = {
  system: 'system prompt',
  instructions: 'your instructions (AGENTS.md)',
  tool: 'tool',
  skill: 'skill',
  message: 'your message',
  history: 'history',
}

const figure = (tokens: number): string => withCommas(tokens).padStart(10)

function heading({ time, host, model, server, purpose }: Statement): string {
  const what = `${purpose === 'chat' ? '' : `${purpose} `}request`
  const from = host ? ` from ${host}` : ''
  const to = model ? ` to ${clip(model, 70)}${server ? ` on ${server}` : ''}` : ''
  return time
    ? `Latest ${what}${from}${to}, ${new Date(time).toLocaleString('sv').slice(0, 16)}`
    : `A ${what}${from}${to}`
}

function bars({ window, before, after, reply, outcome }: Statement): string[] {
  const longest = Math.max(window, before, after)
  const cells = (tokens: number): number => Math.max(1, Math.round((tokens / longest) * BAR))
  const row = (label: string, tokens: number, bar: string): string =>
    `${label.padEnd(8)}${figure(tokens)}  ${bar}`
  const prompt = (label: string, tokens: number, room: number): string => {
    const inside = Math.min(
      cells(tokens),
      cells(window) - (tokens < window && cells(window) > 1 ? 1 : 0),
    )
    const bar =
      '#'.repeat(inside) + (tokens > window ? '!'.repeat(Math.max(1, cells(tokens) - inside)) : '')
    return row(label, tokens, bar.padEnd(room ? cells(tokens + room) : 0, '.'))
  }
  return [
    row('window', window, '='.repeat(cells(window))),
    prompt('as given', before, Math.max(0, window - before)),
    prompt(outcome === 'refused' ? 'smallest' : 'fitted', after, reply),
    `${' '.repeat(20)}# prompt   . room for the reply   ! past the window`,
  ]
}

function table({ parts, window, before, reply, outcome }: Statement): string[] {
  const row = (first: number, second: number, name: string): string =>
    `${figure(first)}${figure(second)}  ${name}`
  const rows = parts
    .toSorted((a, b) => b.before - a.before)
    .map((part) =>
      row(
        part.before,
        part.after,
        printable(clip(`${LABELS[part.kind]} ${part.name ?? ''}`.trim(), NAME)),
      ),
    )
  return [
    `${'as given'.padStart(10)}${(outcome === 'refused' ? 'smallest' : 'fitted').padStart(10)}  part`,
    ...rows,
    row(Math.max(0, window - before), reply, 'room for the reply'),
  ]
}

function verdict({ fits, outcome, reserve, reductions, before, window }: Statement): string {
  const room = `${withCommas(reserve)} tokens for the reply`
  if (outcome === 'unchanged') return `It fits as given, with at least ${room}.`
  if (outcome === 'refused')
    return `It does not fit even at its smallest with ${room}, so the plugin sends nothing.`
  const reduced = `The plugin reduces: ${reductions.join(', ')}.`
  if (fits) return `It fits as given, but leaves little room for the conversation. ${reduced}`
  const margin = before + reserve <= window ? ' and a margin for the estimate' : ''
  return `It does not fit as given with ${room}${margin}. ${reduced}`
}

function precision({ method, methodBefore, server }: Statement): string {
  if (methodBefore === 'exact' && method === 'exact')
    return `Totals are exact, counted by ${server}; parts are estimated.`
  if (methodBefore === 'exact')
    return `The total as given is exact, counted by ${server}; the rest is estimated.`
  if (method === 'exact')
    return `The fitted total is exact, counted by ${server}; the rest is estimated.`
  if (methodBefore === 'checked')
    return `Counts are estimated; ${server} itself checked whether it fits.`
  return method === 'checked'
    ? `Counts are estimated; ${server} confirmed that the fitted request fits.`
    : 'Counts are estimated.'
}

function warnings({ lost, unmatchedPins = [] }: Statement): string[] {
  const entries = unmatchedPins.map((entry) => `"${printable(clip(entry, NAME))}"`).join(', ')
  return [
    lost?.messages ? `Of your messages, ${lost.messages} had to be cut or left out.` : '',
    lost?.images ? `Of your images, ${lost.images} had to be left out.` : '',
    entries && `No tool or skill matches ${entries} in pinTools or pinSkills.`,
  ].filter(Boolean)
}

export function linesOf(statement: Statement, savings: Saving[]): string[] {
  const { outcome, window, before, reserve } = statement
  const raising = `For more room, ${howToGetRoom(statement, window, before + reserve)}`
  const changes = savings.flatMap(({ tokens, change }) => wrap(change, `${figure(tokens)}  `))
  const sections = [
    wrap(heading(statement)),
    bars(statement),
    table(statement),
    [
      ...wrap(verdict(statement)),
      ...wrap(precision(statement)),
      ...warnings(statement).flatMap((warning) => wrap(warning)),
      ...(outcome === 'unchanged' ? [] : wrapAdvice(raising)),
    ],
    changes.length ? ['What would free most room, in tokens at most:', ...changes] : [],
  ]
  return sections
    .filter((lines) => lines.length)
    .flatMap((lines, index) => (index ? ['', ...lines] : lines))
}
