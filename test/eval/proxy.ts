/** What a host takes for its server. Titles come from a script, since asking the model would empty its cache. */
import { type ChatRequest, textOf } from '../../plugin/protocol/chat.ts'
import { parseObject } from '../../plugin/protocol/json.ts'
import {
  type Fallback,
  type Script,
  say,
  startScriptedServer,
} from '../../scripts/demo/scripted-server.ts'
import type { TestModel } from './ollama.ts'

/** The model's commands can reach the proxy too, so nothing may pull, push, create or delete a model. */
const POSTED_PROBES = ['/api/show', '/api/generate', '/api/chat']

/** DSH's and OpenCode's. pi asks for no title. */
const TITLE_PROMPTS = /^(Create a concise title|You name conversations)/

const asksForTitle = ({ messages: [first], tools }: ChatRequest): boolean =>
  !tools?.length && first !== undefined && TITLE_PROMPTS.test(textOf(first))

export async function startProxy(model: Pick<TestModel, 'origin' | 'name' | 'alias'>) {
  const forwardProbe: Fallback = async ({ method, url = '' }, body, response) => {
    const { pathname } = new URL(url, model.origin)
    const isPost = method === 'POST' && POSTED_PROBES.includes(pathname)
    if (!isPost && method !== 'GET') return response.writeHead(404).end()
    const started = performance.now()
    const answer = await fetch(model.origin + pathname, {
      method,
      body: isPost ? JSON.stringify({ ...parseObject(body), model: model.name }) : undefined,
    })
    const text = (await answer.text()).replaceAll(model.name, model.alias)
    proxy.probeSeconds += (performance.now() - started) / 1000
    const type = answer.headers.get('content-type') ?? 'text/plain'
    return response.writeHead(answer.status, { 'content-type': type }).end(text)
  }
  const server = await startScriptedServer(
    (request, response) =>
      asksForTitle(request) ? say('A task') : proxy.script(request, response),
    forwardProbe,
  )
  const proxy = {
    url: server.url,
    close: server.close,
    /** Answers the conversation's requests. */
    script: (() => say('Done.')) as Script,
    /** How long the plugin's questions to the server have taken. */
    probeSeconds: 0,
  }
  return proxy
}
