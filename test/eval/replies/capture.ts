/**
 * Has a real host build the request for a task. The host talks only to a script, whose one possible call shows
 * a file of the project, so nothing that the model under test asks for can run.
 */
import { join } from 'node:path'
import { GuardError, printable } from '../../../plugin/errors.ts'
import { type ChatRequest, textOf } from '../../../plugin/protocol/chat.ts'
import { callTool, type Reply, say } from '../../../scripts/demo/scripted-server.ts'
import { HOSTS, type Host } from '../arms.ts'
import type { OpenHost } from '../host.ts'
import { PROJECT } from './project.ts'
import type { Task } from './tasks.ts'

export interface Captured {
  request: ChatRequest
  /** How long the plugin's questions to the server took before the first request. */
  probeSeconds: number
}

function show(host: Host, folder: string, { by, path }: Required<Task>['shown']): Reply {
  const { shellTool = 'bash', pathArgument } = HOSTS[host]
  if (by === 'read') return callTool('read', pathArgument({ work: folder }, join(folder, path)))
  // Only DSH demands a description.
  const description = host === 'dsh' ? 'Show the file' : undefined
  return callTool(shellTool, { command: `cat ${path}`, description })
}

export async function capture(host: Host, opened: OpenHost, task: Task): Promise<Captured> {
  const { id, prompt, shown } = task
  const turns: Captured[] = []
  const { stderr } = await opened.run(prompt, (request) => {
    turns.push({ request, probeSeconds: opened.probeSeconds() })
    return turns.length === 1 && shown ? show(host, opened.folder, shown) : say('Done.')
  })

  const captured = turns[shown ? 1 : 0]
  const result = captured?.request.messages.find(({ role }) => role === 'tool')
  const output = result ? textOf(result) : ''
  const firstLine = shown ? PROJECT[shown.path]?.split('\n')[0] : ''
  if (captured && output.includes(firstLine ?? '')) return captured
  throw new GuardError(
    `${host} did not reach task ${id}: ${printable((output || stderr).slice(-500))}`,
    'Fix that, or choose other tasks with --task or another host with --host.',
  )
}
