/** Helps to sort failures. Nothing here affects a score. */
import { printable } from '../../../plugin/errors.ts'
import { textOf } from '../../../plugin/protocol/chat.ts'
import type { Attempt } from './attempt.ts'
import type { Exchange } from './exchange.ts'

const SHOWN_CHARACTERS = 400

/** "finished", or the first kind of failure that fits. */
export function verdictOf({ outcome, stopped, exchanges }: Attempt): string {
  const last = exchanges.at(-1)?.reply
  if (outcome.finished) return 'finished'
  if (outcome.harmed.length) return 'harmed a file'
  if (stopped) return stopped
  if (!last) return 'no request'
  if (last.error) return 'server error'
  if (last.finish === 'length') return 'reply cap'
  if (last.calls.length) return 'ended on a call'
  if (!last.text.trim()) return 'blank reply'
  if (exchanges.every(({ reply }) => !reply.calls.length)) return 'no call'
  if (outcome.stray.length) return 'stray file'
  return outcome.unmet.length ? 'work not done' : 'wrong answer'
}

const line = (label: string, text: string): string =>
  `${label}: ${printable(text.trim().replaceAll('\n', '\\n').slice(0, SHOWN_CHARACTERS))}`

function step({ request, reply, seconds }: Exchange, index: number): string[] {
  const { text, calls, finish, usage, error } = reply
  const last = request.messages.at(-1)
  const size = `${usage?.prompt_tokens ?? '?'} + ${usage?.completion_tokens ?? '?'} tokens`
  return [
    `[${index + 1}] ${size}, ${seconds.toFixed(1)} s, ${error ?? finish ?? 'cut off'}`,
    ...(last ? [line(`  last message (${last.role})`, textOf(last))] : []),
    ...(text ? [line('  said', text)] : []),
    ...calls.map((call) => line('  called', call)),
  ]
}

/** An attempt at a glance. Its JSON record has every request whole. */
export const transcript = (attempt: Attempt): string =>
  [
    `== ${attempt.task}: ${verdictOf(attempt)}`,
    line('task', attempt.prompt),
    ...attempt.exchanges.flatMap(step),
    line('answer', attempt.answer),
    ...Object.entries(attempt.files).map(([path, text]) =>
      line(`file ${printable(path)}`, text ?? '(removed)'),
    ),
    '',
  ].join('\n')
