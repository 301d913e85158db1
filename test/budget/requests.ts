/** Made-up requests, and a stand-in for a server's tokenizer that disagrees with the estimate. */
import { Budget } from '../../plugin/budget/fit.ts'
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { textOf } from '../../plugin/protocol/chat.ts'

export const SYSTEM = 'You help with code. The working folder is /srv/shop.'
export const RULES =
  '<system-reminder>\nInstructions from: AGENTS.md\nIndent with three spaces.\n</system-reminder>'
export const POLICY = 'Current runtime context. Writes are allowed only in /srv/shop.'

export const prose = (sentences: number) =>
  'The depot sorts each parcel by region. '.repeat(sentences).trim()

export const numbered = (count: number, name = 'a') =>
  Array.from({ length: count }, (_, n) => `${n + 1}: export const ${name}${n} = find(${n})`).join(
    '\n',
  )

export const tool = (name: string, description = `Does ${name}. ${prose(12)}`) => ({
  type: 'function',
  function: {
    name,
    description,
    parameters: {
      type: 'object',
      properties: {
        path: { type: 'string', description: `The path. ${prose(3)}` },
        mode: { type: 'string', enum: ['fast', 'full'] },
        depth: { type: 'number', description: `How deep. ${prose(3)}` },
      },
      required: ['path', 'mode'],
    },
  },
})

export const user = (content) => ({ role: 'user', content })

/** An assistant message with a call for each output, and the results. */
export function step(
  id: string,
  outputs: string[],
  { name = 'read', input = {}, reasoning = '' } = {},
) {
  const calls = outputs.map((_, n) => ({
    id: `${id}-${n}`,
    type: 'function',
    function: { name, arguments: JSON.stringify({ path: `${id}-${n}.ts`, ...input }) },
  }))
  return [
    { role: 'assistant', content: '', tool_calls: calls, ...(reasoning && { reasoning }) },
    ...outputs.map((content, n) => ({ role: 'tool', tool_call_id: calls[n].id, content })),
  ]
}

export const requestOf = (messages, tools = [tool('read'), tool('write')]) => ({
  model: 'tiny',
  messages: [{ role: 'system', content: SYSTEM }, ...messages],
  tools,
  max_completion_tokens: 32_000,
})

export const shown = ({ messages }) => messages.map(textOf).join('\n')

export const tokensOf = ({ messages, tools }) =>
  Math.ceil(Buffer.byteLength(JSON.stringify([tools, messages])) / 3)

export const COUNTERS = {
  exact: async (request) => tokensOf(request),
  yesOrNo: async (request) => async (bound) => tokensOf(request) <= bound,
}

export const budgetWith = (settings = {}, profile = dshProfile) =>
  new Budget(profile, { ...DEFAULT_SETTINGS, ...settings })

export const fitTo = (request, window: number, settings = {}, conditions = {}) =>
  budgetWith(settings).fit(request, { window, count: COUNTERS.exact, ...conditions })

export const reads = (count: number, lines = 60, id = 's') =>
  Array.from({ length: count }, (_, n) => step(`${id}${n}`, [numbered(lines, `f${n}_`)])).flat()

export const said = (content: string) => ({ role: 'assistant', content })

/** One call with exactly this input, what the model said with it, and its result. */
export const called = (name: string, input: object, result: string, content = '') => [
  {
    role: 'assistant',
    content,
    tool_calls: [
      { id: 'c', type: 'function', function: { name, arguments: JSON.stringify(input) } },
    ],
  },
  { role: 'tool', tool_call_id: 'c', content: result },
]

/** The fit of each request that a host would send on the way to these messages. */
export async function fitEachStep(messages, window: number, budget = budgetWith()) {
  const fits = []
  for (const [index, { role }] of messages.entries()) {
    if (role === 'assistant' || (messages[index + 1]?.role ?? 'assistant') !== 'assistant') continue
    const request = requestOf(messages.slice(0, index + 1))
    fits.push(await budget.fit(request, { window, count: COUNTERS.exact }))
  }
  return fits
}
