import { describe, expect, test } from 'vitest'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import {
  configureOpenCode,
  OLD_OPENCODE,
  OPENCODE,
  OPENCODE_2,
  PREVIOUS_OPENCODE,
  runOpenCode,
} from '../../support/opencode.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { playResponses, serverView, wireCases, writeWireFiles } from '../../support/wire-cases.ts'

const casesOf = (host) => wireCases(host === OPENCODE_2 ? 'opencode2' : 'opencode')

/** The older releases get the cases in which they differ. */
const FOR_OLDER = /same-index-two-ids|missing-index|call-ends-in-stop/

async function play(host, responses, { box = createSandbox(), args = [], ...settings } = {}) {
  const server = await startScriptedServer(playResponses(responses))
  configureOpenCode(box, { url: server.url, plugin: true, ...settings })
  writeWireFiles(box)
  const command = ['run', '--format', 'json', ...args, 'Read.']
  const run = await runOpenCode(box, host.version, command).finally(server.close)
  const events = run.stdout.match(/^\{.*/gm).map((line) => JSON.parse(line))
  const storedIds = events
    .filter(({ type, part }) => type === 'tool_use' && part.tool !== 'toolcall-guard')
    .map(({ part }) => part.callID ?? part.id)
  return { ...run, ...serverView(server.requests), storedIds, box, requests: server.requests }
}

describe.each([OPENCODE_2, OPENCODE, PREVIOUS_OPENCODE, OLD_OPENCODE])('$name', (host) => {
  const isNewest = host === OPENCODE_2 || host === OPENCODE
  const cases = casesOf(host).filter(({ name }) => isNewest || FOR_OLDER.test(name))

  test.each(cases)('gets $name right', async (expected) => {
    const { runs, ids, storedIds, stdout, requests } = await play(host, expected.responses)
    expect(runs).toEqual(expected.runs)
    expect(storedIds).toHaveLength(runs.length)
    for (const list of [ids, storedIds]) expect([...new Set(list)].filter(Boolean)).toEqual(list)
    for (const id of ids) expect(id).toMatch(new RegExp(expected.serverSees ?? '^(?!tg)'))
    expect(stdout).toContain('Finished.')
    expect(requests.length).toBeLessThanOrEqual(expected.responses.length + 2)
  })
})

describe.each([OPENCODE_2, OPENCODE])('$name', (host) => {
  test('keeps IDs unique in a continued session', async () => {
    const { responses, runs } = casesOf(host).find(
      ({ name }) => name === 'repeated-across-responses',
    )
    const first = await play(host, responses)
    const second = await play(host, responses, { box: first.box, args: ['-c'] })
    expect(new Set([...first.storedIds, ...second.storedIds]).size).toBe(runs.length * 2)
    expect(new Set(second.ids).size).toBe(runs.length * 2)
    expect(second.runs).toEqual([...runs, ...runs])
  })

  test.each([
    ['tiny', ['call_k3j5h2g1', 'call_p0o9i8u7']],
    ['devstral-mistral', ['Ab3dE6gH9', 'Zy8xW5vU2']],
  ])('sends a healthy server of %s the same bodies as without the plugin', async (id, ids) => {
    const responses = [
      ...ids.map((call, n) => callTool('read', { [host.pathKey]: `${'ab'[n]}.txt` }, call)),
      say('Done.'),
    ]
    const bodies = async (plugin) => {
      const { requests, box } = await play(host, responses, { plugin, model: { id } })
      return requests.map((request) => JSON.stringify(request).replaceAll(box.root, '')).sort()
    }
    const stock = await bodies(false)
    expect(stock).toHaveLength(4)
    expect(await bodies(true)).toEqual(stock)
  })
})
