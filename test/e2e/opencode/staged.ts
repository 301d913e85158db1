import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { onTestFinished } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { configureOpenCode, OPENCODE_2, runOpenCode } from '../../support/opencode.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { playResponses, serverView, wireCases, writeWireFiles } from '../../support/wire-cases.ts'

export const ENTRY = pathToFileURL(join(packageRoot, 'dist/opencode.js')).href

export const LOADER = `export { default } from '${ENTRY}'`

/** Two calls at one index, of which no stock release runs both. */
export const brokenCalls = (host) =>
  wireCases(host === OPENCODE_2 ? 'opencode2' : 'opencode').find(
    ({ name }) => name === 'same-index-two-ids',
  )

/** Near enough to the truth that the guard neither rescales its sizes nor suspects a cut. */
export const tokensIn = (request) => Math.round(JSON.stringify(request).length / 4.2)

/** A host with the plugin, and a server that plays `script`, or else `brokenCalls`. */
export async function staged(
  host,
  { settings, script, fallback, loader = LOADER, ...options } = {},
) {
  const box = createSandbox()
  const headers = []
  const play = script ?? playResponses(brokenCalls(host).responses)
  const server = await startScriptedServer((request, response) => {
    headers.push(response.req.headers)
    return play(request, response)
  }, fallback)
  onTestFinished(server.close)
  writeWireFiles(box)
  const addPlugin = (name, code) => box.write(`../home/.config/opencode/plugins/${name}.js`, code)
  if (loader) addPlugin('toolcall-guard', loader)
  if (settings) box.write('../home/.config/toolcall-guard/config.jsonc', JSON.stringify(settings))
  const configure = (more = {}) => configureOpenCode(box, { url: server.url, ...options, ...more })
  configure()
  return {
    ...server,
    box,
    headers,
    addPlugin,
    configure,
    run: (args = [], env = {}) =>
      runOpenCode(box, host.version, ['run', ...args, 'Read.'], { env }),
    chats: () => server.requests.filter(({ tools }) => tools?.length),
    runs: () => serverView(server.requests).runs,
  }
}
