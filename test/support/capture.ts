/** Captures what a real host sends first. Nothing captured is stored in the project. */
import { say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { configureDsh, runDsh, stockDsh } from './dsh.ts'
import { openDshWeb } from './dsh-web.ts'
import { configureOpenCode, runOpenCode } from './opencode.ts'
import { configurePi, runPi } from './pi.ts'
import { createSandbox, type Sandbox } from './sandbox.ts'

export interface Capture {
  /** 'dsh', 'dsh-web', 'pi' or an OpenCode version. */
  host: string
  dshVersion?: string
  model?: string
  /** Further arguments for pi. */
  args?: string[]
  /** Further variables for DSH. */
  env?: object
  prepare?: (box: Sandbox) => void
}

/** The value of DSH_TOOLS_MODE under which DSH runs its tools from code. */
export const codeModeOf = (version: string) => (version.startsWith('0.1.0') ? 'code' : 'ptc')

const TASK = 'Say hello.'

async function takeTurn(box: Sandbox, url: string, capture: Capture) {
  const { host, dshVersion: version, model = 'tiny', args = [], env } = capture
  const options = { url, model: { id: model } }
  if (host === 'pi') {
    configurePi(box, options)
    return runPi(box, ['--approve', ...args, '--print', TASK])
  }
  if (!host.startsWith('dsh')) {
    configureOpenCode(box, options)
    return runOpenCode(box, host, ['run', TASK])
  }
  configureDsh(box, { ...options, version })
  if (host === 'dsh') return runDsh(box, stockDsh(version), TASK, { env })
  const web = await openDshWeb(box, stockDsh(version))
  await web
    .startConversation()
    .then(() => web.send(TASK, 'Captured.'))
    .finally(web.close)
}

export async function captureRequest(capture: Capture) {
  const box = createSandbox()
  const server = await startScriptedServer(() => say('Captured.'))
  capture.prepare?.(box)
  const output = await takeTurn(box, server.url, capture).finally(server.close)
  const request = server.requests.find(({ tools }) => tools?.length)
  if (!request) throw new Error(`${capture.host} sent no request with tools: ${output?.stderr}`)
  return request
}
