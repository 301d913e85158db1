/** Captures what a real host sends first. Nothing captured is stored in the project. */
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { configureDsh, runDsh, stockDsh } from './dsh.ts'
import { openDshWeb } from './dsh-web.ts'
import { configureOpenCode, runOpenCode } from './opencode.ts'
import { createSandbox, type Sandbox } from './sandbox.ts'

export interface Capture {
  /** 'dsh', 'dsh-web' or an OpenCode version. */
  host: string
  dshVersion?: string
  model?: string
  prepare?: (box: Sandbox) => void
}

export async function captureRequest({ host, dshVersion, model = 'tiny', prepare }: Capture) {
  const box = createSandbox()
  const server = await startScriptedServer(() => say('Captured.'))
  prepare?.(box)
  const options = { url: server.url, model: { id: model } }
  try {
    if (host.startsWith('dsh')) configureDsh(box, options)
    else configureOpenCode(box, options)
    if (host === 'dsh') await runDsh(box, stockDsh(dshVersion), 'Say hello.')
    else if (host === 'dsh-web') {
      const web = await openDshWeb(box, stockDsh(dshVersion))
      await web
        .startConversation()
        .then(() => web.send('Say hello.', 'Captured.'))
        .finally(web.close)
    } else await runOpenCode(box, host, ['run', 'Say hello.'])
  } finally {
    await server.close()
  }
  const request = server.requests.find(({ tools }) => tools?.length)
  if (!request) throw new Error(`${host} sent no request with tools`)
  return request
}
