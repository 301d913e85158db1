/**
 * Has a real host build the request for a task. The host talks only to a script, whose one possible call shows
 * a file of the project, so nothing that the model under test asks for can run.
 */
import { join } from 'node:path'
import { GuardError, printable } from '../../plugin/errors.ts'
import { type ChatRequest, textOf } from '../../plugin/protocol/chat.ts'
import {
  callTool,
  type Fallback,
  type Reply,
  say,
  startScriptedServer,
} from '../../scripts/demo/scripted-server.ts'
import { DSH } from '../support/dsh.ts'
import { OPENCODE } from '../support/opencode.ts'
import { createSandbox } from '../support/sandbox.ts'
import { forwardTo } from '../support/servers.ts'
import { PROJECT } from './project.ts'
import type { Task } from './tasks.ts'

export const HOSTS = ['dsh', 'opencode'] as const
export type Host = (typeof HOSTS)[number]

export interface Captured {
  request: ChatRequest
  /** How long the plugin's questions to the server took. */
  probeSeconds: number
}

/** One scratch project serves all tasks: its path is in the system prompt, and the server caches that. */
export function openHost(host: Host, origin: string, model: string) {
  const box = createSandbox()
  for (const [path, content] of Object.entries(PROJECT)) box.write(path, content)
  const { configure, pathArgument } = host === 'dsh' ? DSH : OPENCODE

  function show({ by, path }: Required<Task>['shown']): Reply {
    if (by === 'cat')
      return callTool('bash', { command: `cat ${path}`, description: 'Show the file' })
    return callTool('read', pathArgument(box, join(box.work, path)))
  }

  async function capture({ id, prompt, shown }: Task, plugin: boolean): Promise<Captured> {
    // Requests without tools ask for the conversation's title.
    const turns: ChatRequest[] = []
    const script = (request: ChatRequest): Reply =>
      request.tools?.length && turns.push(request) === 1 && shown ? show(shown) : say('Done.')
    let probeSeconds = 0
    const timedForward: Fallback = async (...exchange) => {
      const started = performance.now()
      await forwardTo(origin)(...exchange)
      if (!turns.length) probeSeconds += (performance.now() - started) / 1000
    }
    const server = await startScriptedServer(script, plugin ? timedForward : undefined)
    const { stderr } = await configure(box, { url: server.url, plugin, model })(prompt).finally(
      server.close,
    )

    const request = turns[shown ? 1 : 0]
    const result = request?.messages.find(({ role }) => role === 'tool')
    const output = result ? textOf(result) : ''
    if (request && (!shown || output.includes(PROJECT[shown.path]?.split('\n')[0] ?? ''))) {
      return { request, probeSeconds }
    }
    throw new GuardError(
      `${host} ${plugin ? 'with' : 'without'} the plugin did not reach task ${id}: ${printable((output || stderr).slice(-500))}`,
      'Fix that, or choose other tasks with --task or the other host with --host.',
    )
  }

  return { folder: box.work, capture }
}
