/** The requests that the tests of servers send. */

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
