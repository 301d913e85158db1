/** Has the model make two small tool calls in one conversation, streamed as the hosts ask for them. Neither is run. */
import { createParser } from 'eventsource-parser'
import type { Chunk, Message, Tool } from '../../../plugin/protocol/chat.ts'
import { parseObject } from '../../../plugin/protocol/json.ts'
import { Calls } from '../../../plugin/reply/calls/calls.ts'
import { MISSING_ID } from '../../../plugin/reply/calls/ids.ts'
import { Outcome } from '../../../plugin/reply/outcome.ts'
import { holdsCallAsText } from '../../../plugin/reply/text-call.ts'
import type { Answer } from '../../../plugin/servers/client.ts'
import { listed, type Server } from '../../../plugin/servers/server.ts'
import { type Connection, reasonOf } from '../connection.ts'
import { clip } from '../terminal.ts'
import { type Finding, fail, pass, RUN_SETUP, warn } from './finding.ts'

/** Enough for a thinking model to get to the call. */
const MAX_TOKENS = 1024

const READ: Tool = {
  type: 'function',
  function: {
    name: 'read',
    description: 'Read a text file.',
    parameters: { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] },
  },
}

export const ENABLE_TOOLS: Record<Server['kind'] | 'other', string> = {
  Ollama: 'Use a model for which "ollama show" lists tools, with the template that it came with.',
  'llama.cpp':
    'Start llama-server with --jinja, and give --chat-template-file if its template has no tools.',
  vLLM: 'Start vLLM with --enable-auto-tool-choice and the --tool-call-parser of this model.',
  SGLang: 'Start SGLang with the --tool-call-parser of this model.',
  'LM Studio':
    'Use a model that LM Studio marks as trained for tool use, with the template that it came with.',
  other: "Use a model that is trained for tools, and turn on the server's tool parser for it.",
}

export interface Trial {
  connection: Connection
  model: string
  kind: Server['kind'] | undefined
  /** The server says that the model takes tools. */
  callsTools: boolean | undefined
  /** Every host that uses the model repairs its calls. */
  isRepaired: boolean
}

interface Reply {
  calls: Calls['all']
  outcome: Outcome
  /** A refusal, or an error inside the stream. */
  error?: Answer
}

function readReply(answer: Answer): Reply {
  const calls = new Calls()
  const outcome = new Outcome()
  let error = answer.ok ? undefined : answer
  let isReply = false
  const read = (data: string): void => {
    const chunk = parseObject<Chunk>(data)
    if (!chunk) return
    if (chunk.error) error ??= { ...answer, text: data }
    isReply ||= Array.isArray(chunk.choices)
    outcome.sample(data)
    outcome.read(chunk)
    const choice = chunk.choices?.[0]
    for (const fragment of listed((choice?.delta ?? choice?.message)?.tool_calls ?? []))
      calls.add(fragment)
  }
  read(answer.text)
  createParser({ onEvent: ({ data }) => read(data) }).feed(`${answer.text}\n\n`)
  return { calls: calls.all, outcome, error: error ?? (isReply ? undefined : answer) }
}

async function ask({ connection, model }: Trial, messages: Message[]): Promise<Reply> {
  const request = { model, messages, tools: [READ], stream: true, max_tokens: MAX_TOKENS }
  return readReply(await connection.send(`${connection.url}/chat/completions`, request))
}

function whyNoCall(
  { outcome, error }: Reply,
  { kind, callsTools }: Trial,
  isSecond: boolean,
): Finding {
  const enable = ENABLE_TOOLS[kind ?? 'other']
  const which = isSecond ? 'the second test request' : 'the test request'
  if (error) {
    const remedy = /tool|jinja/i.test(error.text) ? enable : "Check the server's log."
    return fail('calls', `The server answered ${which} with ${reasonOf(error)}.`, remedy)
  }
  const { text } = outcome.edges()
  if (holdsCallAsText(text, ['read'])) {
    return fail(
      'calls',
      'The model wrote its tool call as text, which no host runs. The template or parser does not match it.',
      enable,
    )
  }
  if (outcome.finishReason === 'length') {
    return warn(
      'calls',
      `The model used up ${MAX_TOKENS} tokens before it made a call.`,
      'Run this again, or turn its thinking down.',
    )
  }
  const words = text.trim() ? `"${clip(text.trim().replace(/\s+/g, ' '), 60)}"` : 'nothing'
  const message = `The model answered ${which} with ${words} and made no call.`
  // A model that can call tools may still choose not to.
  return callsTools || isSecond
    ? warn(
        'calls',
        message,
        'Run this again. If it keeps happening, use a model that is better at tools.',
      )
    : fail('calls', message, enable)
}

function checkIds(ids: string[], isRepaired: boolean): Finding {
  const repeated = ids.find((id, index) => ids.indexOf(id) < index)
  const fault = ids.includes('')
    ? 'The server leaves out call IDs'
    : repeated && `The server repeats the call ID ${clip(repeated, 40)}`
  if (!fault) return pass('ids', 'Each call has an ID of its own.')
  if (isRepaired) return pass('ids', `${fault}, which toolcall-guard repairs.`)
  return fail(
    'ids',
    `${fault}, which loses calls and breaks DSH's conversations.`,
    `The plugin repairs this, unless "repair" is off. To install it, ${RUN_SETUP}`,
  )
}

export async function checkCalls(trial: Trial): Promise<Finding[]> {
  const task = (file: string): Message => ({
    role: 'user',
    content: `Call the read tool on ${file} now.`,
  })
  const first = await ask(trial, [task('a.txt')])
  const [call] = first.calls
  if (!call || first.error) return [whyNoCall(first, trial, false)]

  // Some servers number IDs by the history, so only a repeat within one conversation is a fault.
  const id = call.serverId || MISSING_ID
  const second = await ask(trial, [
    task('a.txt'),
    {
      role: 'assistant',
      content: '',
      tool_calls: [
        { id, type: 'function', function: { name: 'read', arguments: '{"path":"a.txt"}' } },
      ],
    },
    { role: 'tool', tool_call_id: id, content: 'See b.txt.' },
    { role: 'assistant', content: 'It points to b.txt.' },
    task('b.txt'),
  ])
  const ids = [...first.calls, ...second.calls].map(({ serverId }) => serverId)
  if (second.calls.length && !second.error)
    return [pass('calls', 'The model made both test calls.'), checkIds(ids, trial.isRepaired)]
  return [
    whyNoCall(second, trial, true),
    ...(ids.length > 1 || ids.includes('') ? [checkIds(ids, trial.isRepaired)] : []),
  ]
}
