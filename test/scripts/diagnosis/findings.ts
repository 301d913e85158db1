import { expect } from 'vitest'
import { callTool } from '../../../scripts/demo/scripted-server.ts'
import { desk, provider } from './desk.ts'

export const healthy = ({ messages }) =>
  callTool('read', { path: 'a.txt' }, `call_${messages.length}`)

export const finding = ({ findings }, check) => findings.findLast((found) => found.check === check)
export const saying = (verdict, message, next?) => ({
  verdict,
  message: expect.stringMatching(message),
  ...(next && { next: expect.stringMatching(next) }),
})

export async function examine(mock, model = 'qwen') {
  return desk().json('doctor', '--url', (await mock).url, '--model', model)
}

export function withOpenCode(url, { plugin = true, model = {} } = {}) {
  const scratch = desk()
  scratch.openCode({
    model: 'local/qwen',
    plugin: plugin ? ['toolcall-guard'] : [],
    provider: { local: provider(url, { qwen: model }) },
  })
  return scratch
}
