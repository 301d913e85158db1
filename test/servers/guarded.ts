/** The whole guard in front of one server, with the requests that the tests of this folder send through it. */
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { Guard } from '../../plugin/guard/guard.ts'
import { Notices } from '../../plugin/guard/notices.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { scratchHome } from '../scripts/setup/home.ts'

export const TASK = 'Find the word that the files share, and keep PARCEL-7 in mind.'

const READ = {
  type: 'function',
  function: {
    name: 'read',
    parameters: { type: 'object', properties: { path: { type: 'string' } } },
  },
}

/** About ten tokens a line. */
export const lines = (count: number, mark: string | number = '') =>
  Array.from(
    { length: count },
    (_, n) => `The ${n % 2 ? 'red' : 'blue'} parcel of file ${mark} is here.`,
  ).join('\n')

/** A task, and a read for each of `outputs`. */
export function conversation(outputs: string[], fields = {}) {
  const steps = outputs.flatMap((content, nth) => {
    const call = { name: 'read', arguments: JSON.stringify({ path: `${nth}.txt` }) }
    return [
      {
        role: 'assistant',
        content: '',
        tool_calls: [{ id: `call_${nth}`, type: 'function', function: call }],
      },
      { role: 'tool', tool_call_id: `call_${nth}`, content },
    ]
  })
  return {
    model: 'tiny',
    messages: [
      { role: 'system', content: `You help with files.\n${lines(30, 'rules')}` },
      { role: 'user', content: TASK },
      ...steps,
    ],
    tools: [READ],
    stream: true,
    stream_options: { include_usage: true },
    ...fields,
  }
}

export const reads = (steps: number, linesEach = 70) =>
  Array.from({ length: steps }, (_, nth) => lines(linesEach, nth))

export const titleRequest = (model: string) => ({
  model,
  stream: true,
  messages: [
    { role: 'system', content: 'Create a concise title for this.' },
    { role: 'user', content: TASK },
  ],
})

export function guarding(
  url: string,
  { settings = {}, key = 'key', route = {}, isNewHome = true, next = fetch } = {},
) {
  if (isNewHome) scratchHome()
  const said: string[] = []
  const guard = new Guard(
    dshProfile,
    { ...DEFAULT_SETTINGS, ...settings },
    new Notices((line) => said.push(line)),
  )
  const guarded = guard.wrap(next, () => ({ selfHosted: true, declared: () => ({}), ...route }))
  const start = (request: object, signal?: AbortSignal) =>
    guarded(`${url}/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(request),
      signal,
    })
  async function send(request: object, signal?: AbortSignal) {
    const response = await start(request, signal)
    const text = await response.text()
    const words = [...text.matchAll(/"content":("(?:[^"\\]|\\.)*")/g)]
      .map(([, json]) => JSON.parse(json))
      .join('')
    return { status: response.status, text, words, report: guard.latest?.report }
  }
  return { guard, said, start, send }
}
