/** Broken response streams with the right outcome for each, and the means to play one to a host. */
import { say } from '../../scripts/demo/scripted-server.ts'
import type { Sandbox } from './sandbox.ts'
import cases from './wire-cases.json' with { type: 'json' }

const FILES = ['a.txt', 'b.txt', 'c.txt']
const contentOf = (file: string) => `contents of ${file}`

const PATH_ARGUMENTS = { dsh: 'file_path', opencode: 'filePath', opencode2: 'path', pi: 'path' }

/** The cases that apply to a host, with its name for the read tool's path argument. */
export function wireCases(host: keyof typeof PATH_ARGUMENTS) {
  const own = JSON.stringify(cases.filter(({ only }) => !only || host.startsWith(only)))
  return JSON.parse(own.replaceAll('PATH', PATH_ARGUMENTS[host]))
}

export function writeWireFiles(box: Sandbox) {
  for (const file of FILES) box.write(file, `${contentOf(file)}\n`)
}

/** Plays the responses in order. Requests without tools, such as for a title, get plain text. */
export function playResponses(responses) {
  let next = 0
  return (request) =>
    request.tools?.length ? (responses[next++] ?? say('Finished.')) : say('A title')
}

/** What the server learned from the last request: the IDs, and the files whose own result came back. */
export function serverView(requests) {
  const { messages } = requests.findLast((request) => request.tools?.length)
  const calls = messages.flatMap((message) => message.tool_calls ?? [])
  const runs = calls.map((call) => {
    const result = messages.find((message) => message.tool_call_id === call.id)
    return FILES.find(
      (file) => call.function.arguments.includes(file) && result?.content.includes(contentOf(file)),
    )
  })
  return { ids: calls.map((call) => call.id), runs }
}
