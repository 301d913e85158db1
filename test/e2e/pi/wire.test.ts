import { expect, test } from 'vitest'
import { callTool, say } from '../../../scripts/demo/scripted-server.ts'
import { playResponses, serverView, wireCases } from '../../support/wire-cases.ts'
import { stage, storedIds } from './stage.ts'

const CASES = wireCases('pi')
const REPEATED = CASES.find(({ name }) => name === 'repeated-across-responses')

async function play(responses, { args = [], ...options } = {}) {
  const { box, run, requests } = await stage(playResponses(responses), options)
  const output = await run('Read.', ...args)
  return { ...output, ...serverView(requests), box, requests, stored: storedIds(box) }
}

test.each(CASES)('pi gets $name right', async (expected) => {
  const { runs, ids, stored, stdout, requests } = await play(expected.responses)
  expect(runs).toEqual(expected.runs)
  expect(stored).toHaveLength(runs.length)
  for (const list of [ids, stored]) expect([...new Set(list)].filter(Boolean)).toEqual(list)
  for (const id of ids) expect(id).toMatch(new RegExp(expected.serverSees ?? '^(?!tg)'))
  expect(stdout).toContain('Finished.')
  expect(requests.length).toBeLessThanOrEqual(expected.responses.length + 2)
})

test('IDs stay unique in a continued conversation', async () => {
  const { box } = await play(REPEATED.responses)
  const { stored, ids, runs } = await play(REPEATED.responses, { box, args: ['--continue'] })
  expect(runs).toEqual([...REPEATED.runs, ...REPEATED.runs])
  for (const list of [stored, ids]) expect(new Set(list).size).toBe(runs.length)
})

test('a healthy server gets the same bodies as without the extension', async () => {
  const responses = [
    callTool('read', { path: 'a.txt' }, 'call_k3j5h2g1'),
    callTool('read', { path: 'b.txt' }, 'call_p0o9i8u7'),
    say('Done.'),
  ]
  const bodies = async (plugin) => {
    const { requests, box } = await play(responses, { plugin })
    return requests.map((request) => JSON.stringify(request).replaceAll(box.root, ''))
  }
  const stock = await bodies(false)
  expect(stock).toHaveLength(3)
  expect(await bodies(true)).toEqual(stock)
})
