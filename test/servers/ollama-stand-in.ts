/** Ollama as its source has it at 0.24 and 0.33, for what the real one in the tests cannot show. */
import { textOf } from '../../plugin/protocol/chat.ts'
import { say } from '../../scripts/demo/scripted-server.ts'
import { json, startMock } from './mocks.ts'
import { TASK } from './requests.ts'

/** A token is a word or a mark. */
const countWords = (text: string) => text.match(/\w+|[^\w\s]/g)?.length ?? 0

const promptOf = (messages, tools) =>
  [
    tools ? JSON.stringify(tools.map((tool) => tool.function.name)) : '',
    ...messages.map(
      (message) =>
        `<${message.role}> ${textOf(message)} ${message.tool_calls ? 'call read path of a file, as JSON' : ''}`,
    ),
  ].join('\n')

/** What Ollama keeps: the system messages, and the newest others that fit. */
function kept({ messages, tools }, limit: number, count) {
  for (let from = 0; ; from++) {
    const rest = messages.filter(({ role }, at) => at >= from || role === 'system')
    const prompt = promptOf(rest, tools)
    if (from === messages.length - 1 || count(prompt) <= limit) return prompt
  }
}

/**
 * `atLimit` is what happens to a last message that does not fit: `cut` before 0.30.11, `halved` from then, or an error's words.
 * With `hidden`, only chat completions are answered, as behind a gateway. Each reply says whether its prompt held the task.
 */
export async function standInOllama({
  window = 8192,
  trained = 131_072,
  dropsPast = undefined,
  version = '0.33.0',
  entry = {},
  parameters = '',
  atLimit = 'halved',
  hidden = false,
  signs = true,
  count = countWords,
  routes = {},
} = {}) {
  const state = { window, isLoaded: false }
  const chat = (request, response) => {
    state.isLoaded = true
    const prompt = kept(request, dropsPast ?? state.window, count)
    const isOver = !dropsPast && count(prompt) > state.window
    if (isOver && !['cut', 'halved'].includes(atLimit))
      return json(response, 400, { error: { message: atLimit } })
    const cutTo =
      atLimit === 'cut' ? state.window : state.window - Math.floor((state.window - 5) / 2)
    const usage = { prompt_tokens: isOver ? cutTo : count(prompt), completion_tokens: 2 }
    const content = prompt.includes(TASK) && !isOver ? 'whole' : 'lost'
    if (!signs && request.stream) return { ...say(content), usage }
    const head = signs ? { system_fingerprint: 'fp_ollama' } : {}
    if (!request.stream)
      return json(response, 200, {
        ...head,
        choices: [{ message: { content }, finish_reason: 'stop' }],
        usage,
      })
    const chunks = [
      { choices: [{ index: 0, delta: { content } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
      ...(request.stream_options?.include_usage ? [{ choices: [], usage }] : []),
    ]
    const events = chunks.map((chunk) => `data: ${JSON.stringify({ ...head, ...chunk })}\n\n`)
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`${events.join('')}data: [DONE]\n\n`)
  }
  const model = { name: 'tiny:latest', digest: 'abc', ...entry }
  const reportsWindow = !/^0\.\d\./.test(version)
  const own = {
    'GET /v1/models': () => ({ data: [{ id: model.name, owned_by: 'library' }] }),
    'GET /api/version': () => ({ version }),
    'GET /api/tags': () => ({ models: [model] }),
    'GET /api/ps': () => ({
      models: state.isLoaded
        ? [{ ...model, context_length: reportsWindow ? state.window : undefined }]
        : [],
    }),
    'POST /api/show': () => ({
      parameters,
      model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': trained },
    }),
    'POST /api/generate': () => {
      state.isLoaded = true
      return { done: true }
    },
    'POST /api/chat': (body) =>
      ['minimal', 'xhigh'].includes(body.think)
        ? [400, { error: `invalid think value: "${body.think}"` }]
        : { _debug_info: { rendered_template: kept(body, dropsPast ?? state.window, count) } },
  }
  const mock = await startMock(chat, { ...(!hidden && own), ...routes })
  const posts = () => mock.asked.map(({ path }) => path).filter((path) => path.startsWith('POST'))
  return { ...mock, state, model, posts }
}
