/** The real guard between a strict host and a server whose responses are listed. */
import { DEFAULT_SETTINGS } from '../../plugin/config.ts'
import { Guard } from '../../plugin/guard/guard.ts'
import { Notices } from '../../plugin/guard/notices.ts'
import { unknownProfile } from '../../plugin/hosts/unknown/profile.ts'
import { scratchHome } from '../scripts/setup/home.ts'
import { chunkOf, fragment } from './calls/host.ts'

export const DONE = 'data: [DONE]\n\n'
export const event = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`

/** A response's body. With a null `finish` it just ends. */
export const sse = (deltas, finish = 'stop', usage?) =>
  deltas.map((delta) => event(chunkOf(delta))).join('') +
  (finish ? event(chunkOf({}, finish)) + (usage ? event({ choices: [], usage }) : '') + DONE : '')

export const calling = (name, input, index = 0) => ({
  tool_calls: [
    fragment(
      index,
      `call_${index}`,
      name,
      typeof input === 'string' ? input : JSON.stringify(input),
    ),
  ],
})

export const failing = (status, message) => () => Response.json({ error: { message } }, { status })

const tool = (name, ...required) => ({
  type: 'function',
  function: {
    name,
    parameters: {
      type: 'object',
      properties: {
        ...Object.fromEntries(required.map((key) => [key, { type: 'string' }])),
        limit: { type: 'number' },
      },
      required,
    },
  },
})

export const REQUEST = {
  model: 'tiny',
  stream: true,
  messages: [{ role: 'user', content: 'Go.' }],
  tools: [
    tool('read', 'path'),
    tool('write', 'path', 'content'),
    tool('sh', 'command'),
    tool('poll'),
  ],
}

const PROFILE = { ...unknownProfile, toolRoles: { read: 'read', sh: 'shell', poll: 'wait' } }

/** A response is a body, or a function of the request and its `init`. The last one repeats. */
export function guarded(responses, { settings = {}, route = {}, profile = {}, probe } = {}) {
  scratchHome()
  const sent = []
  const said = []
  const all = { ...DEFAULT_SETTINGS, budget: Boolean(probe), ...settings }
  const guard = new Guard({ ...PROFILE, ...profile }, all, new Notices((line) => said.push(line)))
  const server = async (url, init) => {
    if (!url.endsWith('/chat/completions')) return Response.json(probe(url))
    const response = responses[sent.length] ?? responses.at(-1)
    sent.push(JSON.parse(init.body))
    return typeof response === 'function' ? response(sent.at(-1), init) : new Response(response)
  }
  const fetch = guard.wrap(server, () => ({ selfHosted: true, declared: () => ({}), ...route }))
  const open = (request = {}, init = {}) =>
    fetch('http://127.0.0.1/v1/chat/completions', {
      method: 'POST',
      body: JSON.stringify({ ...REQUEST, ...request }),
      ...init,
    })
  return { guard, sent, said, open, ask: async (request?) => received(await open(request)) }
}

/** What a host makes of a response. */
export async function received(response) {
  const body = await response.text()
  const events = (body.match(/(?<=^data: )\{.*/gm) ?? [body]).map((json) => JSON.parse(json))
  const choices = events.flatMap((chunk) => chunk.choices ?? [])
  const deltas = choices.map((choice) => choice.delta ?? choice.message)
  const calls = []
  for (const [nth, call] of deltas.flatMap((delta) => delta.tool_calls ?? []).entries()) {
    calls[call.index ?? nth] ??= { id: call.id, text: `${call.function.name} ` }
    calls[call.index ?? nth].text += call.function.arguments
  }
  return {
    status: response.status,
    body,
    text: deltas.map(({ content }) => content ?? '').join(''),
    calls: calls.map(({ text }) => text),
    ids: calls.map(({ id }) => id),
    finishes: choices.flatMap((choice) => choice.finish_reason ?? []),
    usages: events.flatMap(({ usage }) => usage ?? []),
    error: events.find(({ error }) => error)?.error.message,
  }
}
