/** Has the model make two small tool calls in one conversation, streamed as the hosts ask for them. Neither is run. */
import { createParser } from 'eventsource-parser'
import { unknownProfile } from '../../../plugin/hosts/unknown/profile.ts'
import type { Chunk, Message, Tool } from '../../../plugin/protocol/chat.ts'
import { parseObject } from '../../../plugin/protocol/json.ts'
import { Calls } from '../../../plugin/reply/calls/calls.ts'
import { MISSING_ID } from '../../../plugin/reply/calls/ids.ts'
import { Findings } from '../../../plugin/reply/findings.ts'
import { TextCallReader } from '../../../plugin/reply/text-calls/reader.ts'
import { Toolbox } from '../../../plugin/reply/toolbox.ts'
import { Watcher } from '../../../plugin/reply/watcher.ts'
import type { Answer } from '../../../plugin/servers/client.ts'
import { listed, type ServerKind } from '../../../plugin/servers/server.ts'
import { type Finding, fail, pass, runOwn, skip, warn } from '../../shared/finding.ts'
import { clip } from '../../shared/terminal.ts'
import { type Connection, reasonOf } from '../connection.ts'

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

export const howToEnableTools = (kind: ServerKind | undefined): string =>
  kind?.howToEnableTools ??
  "Use a model that is trained for tools, and turn on the server's tool parser for it."

const UNCHECKED_IDS = skip(
  'ids',
  'Call IDs were not compared, since the server passed on fewer than two calls.',
)

export interface Trial {
  connection: Connection
  model: string
  kind: ServerKind | undefined
  /** The server says that the model takes tools. */
  callsTools: boolean | undefined
  /** Every host that uses the model repairs its calls. */
  isRepaired: boolean
  /** Every host that uses the model runs calls that come as text. */
  isRescued: boolean
}

interface Reply {
  calls: Calls['all']
  text: string
  finishReason: string | undefined
  /** A refusal, or an error inside the stream. */
  error?: Answer
}

function readReply(answer: Answer): Reply {
  const calls = new Calls()
  const findings = new Findings()
  const watcher = new Watcher(findings)
  let text = ''
  let error = answer.ok ? undefined : answer
  let isReply = false
  const read = (data: string): void => {
    const chunk = parseObject<Chunk>(data)
    if (!chunk) return
    if (chunk.error) error ??= { ...answer, text: data }
    isReply ||= Array.isArray(chunk.choices)
    watcher.push(chunk)
    const choice = chunk.choices?.[0]
    const delta = choice?.delta ?? choice?.message
    if (typeof delta?.content === 'string') text += delta.content
    for (const fragment of listed(delta?.tool_calls ?? [])) calls.add(fragment)
  }
  read(answer.text)
  createParser({ onEvent: ({ data }) => read(data) }).feed(`${answer.text}\n\n`)
  return {
    calls: calls.all,
    text,
    finishReason: findings.finishReason,
    error: error ?? (isReply ? undefined : answer),
  }
}

async function ask({ connection, model }: Trial, messages: Message[]): Promise<Reply> {
  const request = { model, messages, tools: [READ], stream: true, max_tokens: MAX_TOKENS }
  return readReply(await connection.send(`${connection.url}/chat/completions`, request))
}

function holdsCall(text: string, model: string): boolean {
  const reader = new TextCallReader(
    new Toolbox({ model, messages: [], tools: [READ] }, unknownProfile),
  )
  reader.push(text)
  const { calls, fault } = reader.end(false)
  return calls.length > 0 || fault !== undefined
}

function whyNoCall(
  { text, finishReason, error }: Reply,
  { model, kind, callsTools, isRescued }: Trial,
  isSecond: boolean,
): Finding {
  const enable = howToEnableTools(kind)
  const which = isSecond ? 'the second test request' : 'the test request'
  if (error) {
    const remedy = /tool|jinja/i.test(error.text) ? enable : "Check the server's log."
    return fail('calls', `The server answered ${which} with ${reasonOf(error)}.`, remedy)
  }
  if (holdsCall(text, model)) {
    const cause =
      "The model wrote its tool call as text, so the server's template or parser does not match it."
    return isRescued
      ? warn('calls', `${cause} The plugin runs such calls.`, enable)
      : fail('calls', `${cause} Without the plugin no host runs it.`, enable)
  }
  if (finishReason === 'length') {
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
    `${fault}, which loses calls and can break a conversation.`,
    `The plugin repairs this, unless "repair" is off. To install it, ${runOwn('setup')}`,
  )
}

export async function checkCalls(trial: Trial): Promise<Finding[]> {
  const task = (file: string): Message => ({
    role: 'user',
    content: `Call the read tool on ${file} now.`,
  })
  const first = await ask(trial, [task('a.txt')])
  const [call] = first.calls
  if (!call || first.error) return [whyNoCall(first, trial, false), UNCHECKED_IDS]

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
    ...(ids.length > 1 || ids.includes('') ? [checkIds(ids, trial.isRepaired)] : [UNCHECKED_IDS]),
  ]
}
