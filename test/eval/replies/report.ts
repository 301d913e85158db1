/** Turns trials into one Markdown table for each host and half. Hosts share the tasks, so they are never pooled. */
import { groups, interval, median, table } from '../statistics.ts'
import { VERDICTS, type Verdict } from './score.ts'
import type { Trial } from './trials.ts'

const COLUMNS = [
  'Arm',
  'Window',
  'Whole prompt',
  'Right tool',
  'Valid',
  'Success',
  '95% interval',
  'First token',
]

function row(trials: Trial[]): string[] {
  const reached = (stage: Verdict): number =>
    trials.filter(({ verdict }) => VERDICTS.indexOf(verdict) >= VERDICTS.indexOf(stage)).length
  const share = (count: number): string => `${count}/${trials.length}`
  const times = trials.flatMap(({ firstTokenSeconds }) => firstTokenSeconds ?? [])
  return [
    String(trials[0]?.arm),
    String(trials[0]?.window),
    trials.some(({ whole }) => whole === undefined)
      ? 'unknown'
      : share(trials.filter(({ whole }) => whole).length),
    share(reached('invalid')),
    share(reached('wrong answer')),
    share(reached('success')),
    interval(reached('success'), trials.length),
    times.length ? `${median(times).toFixed(1)} s (n=${times.length})` : 'not timed',
  ]
}

/** What would make a reader draw the wrong conclusion from the table. */
function cautions(trials: Trial[]): string[] {
  const large = trials.filter(({ arm }) => arm === 'stock, large')
  const checks: [Trial[], string][] = [
    [large.filter(({ whole }) => whole === false), 'Prompts that overflowed the large window too'],
    [
      trials.filter(({ arm, whole }) => arm === 'guarded' && whole === false),
      'Prompts that the plugin did not fit',
    ],
    [trials.filter(({ finish }) => finish === 'length'), 'Replies that reached the token cap'],
    [trials.filter(({ error }) => error), 'Requests that the server failed'],
  ]
  const found = checks.flatMap(([matches, text]) =>
    matches.length ? [`${text}: ${matches.length}.`] : [],
  )
  if (
    !large.length ||
    large.some(({ verdict, reply }) => verdict === 'success' && reply?.tool_calls?.length)
  )
    return found
  return [
    'The model made no right call even with the large window, which leaves no baseline for success.',
    ...found,
  ]
}

export function report(trials: Trial[]): string {
  const sections = groups(trials, ({ host, half }) => `${host}, ${half} half`).map(
    ([title, own]) => {
      const rows = groups(own, ({ arm, window }) => `${arm} ${window}`).map(([, arm]) => row(arm))
      return [`## Next replies: ${title}`, table(COLUMNS, rows), ...cautions(own)].join('\n\n')
    },
  )
  return sections.join('\n\n')
}
