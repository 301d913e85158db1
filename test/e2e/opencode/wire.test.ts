import { describe, expect, test } from 'vitest'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { configureOpenCode, OPENCODE_VERSIONS, runOpenCode } from '../../support/opencode.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { playResponses, serverView, wireCases, writeWireFiles } from '../../support/wire-cases.ts'

const CASES = wireCases('opencode')
const REPEATED = CASES.find(({ name }) => name === 'repeated-across-responses')

describe.each(OPENCODE_VERSIONS)('OpenCode %s', (version) => {
  async function play(responses, { box = createSandbox(), args = [], plugin = true, model } = {}) {
    const server = await startScriptedServer(playResponses(responses))
    configureOpenCode(box, { url: server.url, plugin, model })
    writeWireFiles(box)
    const run = await runOpenCode(box, version, [
      'run',
      '--format',
      'json',
      ...args,
      'Read.',
    ]).finally(server.close)
    const events = run.stdout.match(/^\{.*/gm).map((line) => JSON.parse(line))
    const storedIds = events
      .filter(({ type }) => type === 'tool_use')
      .map(({ part }) => part.callID)
    return { ...run, ...serverView(server.requests), storedIds, box, requests: server.requests }
  }

  test.each(CASES)('gets $name right', async (expected) => {
    const { runs, ids, storedIds, stdout, requests } = await play(expected.responses)
    expect(runs).toEqual(expected.runs)
    expect(storedIds).toHaveLength(runs.length)
    for (const list of [ids, storedIds]) expect([...new Set(list)].filter(Boolean)).toEqual(list)
    for (const id of ids) expect(id).toMatch(new RegExp(expected.serverSees ?? '^(?!tg)'))
    expect(stdout).toContain(runs.length ? 'Finished.' : 'was cut short and did not run')
    expect(requests.length).toBeLessThanOrEqual(expected.responses.length + 2)
  })

  test('keeps IDs unique in a continued session', async () => {
    const first = await play(REPEATED.responses)
    const second = await play(REPEATED.responses, { box: first.box, args: ['-c'] })
    const calls = REPEATED.runs.length * 2
    expect(new Set([...first.storedIds, ...second.storedIds]).size).toBe(calls)
    expect(new Set(second.ids).size).toBe(calls)
    expect(second.runs).toEqual([...REPEATED.runs, ...REPEATED.runs])
  })

  test.each([
    ['tiny', ['call_k3j5h2g1', 'call_p0o9i8u7']],
    ['devstral-mistral', ['Ab3dE6gH9', 'Zy8xW5vU2']],
  ])('sends a healthy server of %s the same bodies as without the plugin', async (id, ids) => {
    const responses = [
      ...ids.map((call, n) => callTool('read', { filePath: `${'ab'[n]}.txt` }, call)),
      say('Done.'),
    ]
    const bodies = async (plugin) => {
      const { requests, box } = await play(responses, { plugin, model: { id } })
      return requests.map((request) => JSON.stringify(request).replaceAll(box.root, '')).sort()
    }
    const stock = await bodies(false)
    expect(stock).toHaveLength(4)
    expect(await bodies(true)).toEqual(stock)
  })
})
