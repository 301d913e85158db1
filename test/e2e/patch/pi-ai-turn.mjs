/** Runs one turn through a pi-ai adapter as a host would, and prints the IDs that the host would store. */
import { readFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'

const [file, baseUrl] = process.argv.slice(2)
const adapter = await import(pathToFileURL(file))
const stream = adapter.stream ?? adapter.streamOpenAICompletions
const { normalizeContext = (context) => context } = await import(
  new URL('../index.js', pathToFileURL(file))
)

const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
const model = {
  id: 'tiny',
  api: 'openai-completions',
  provider: 'ollama',
  baseUrl,
  input: ['text'],
  cost,
}
const tools = [{ name: 'read', description: 'Reads a file.', parameters: { type: 'object' } }]
const messages = [{ role: 'user', content: 'Read.', timestamp: 0 }]
const storedIds = []

for (let step = 0; step < 10; step++) {
  const reply = await stream(model, normalizeContext({ messages, tools }), {
    apiKey: 'none',
  }).result()
  if (reply.stopReason !== 'toolUse') {
    console.log(JSON.stringify({ storedIds, said: reply.errorMessage ?? reply.content[0].text }))
    break
  }
  messages.push(reply)
  for (const call of reply.content.filter(({ type }) => type === 'toolCall')) {
    storedIds.push(call.id)
    const content = [{ type: 'text', text: readFileSync(call.arguments.file_path, 'utf8') }]
    messages.push({
      role: 'toolResult',
      toolCallId: call.id,
      toolName: call.name,
      content,
      timestamp: 0,
    })
  }
}
