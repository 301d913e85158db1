import { expect, onTestFinished, test } from 'vitest'
import { dshProfile } from '../../../plugin/hosts/dsh/profile.ts'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { configureDsh, patchableDsh, runDsh } from '../../support/dsh.ts'
import { openDshWeb } from '../../support/dsh-web.ts'
import { createSandbox } from '../../support/sandbox.ts'

const SUMMARY = 'The work so far is summarised here.'
const prose = (sentences) =>
  'The depot sorts each parcel by region before the courier arrives. '.repeat(sentences)

/** `purposes` lists the requests in order, without those for a title. */
async function serve(replyTo) {
  const purposes = []
  const server = await startScriptedServer((request) => {
    const purpose = dshProfile.purposeOf(request)
    if (purpose === 'title') return say('A title')
    purposes.push(purpose)
    if (purpose === 'compaction') return say(SUMMARY)
    return replyTo(purposes.filter((one) => one === 'chat').length)
  })
  onTestFinished(server.close)
  return { ...server, purposes }
}

// DSH's threshold here is about 30,000 tokens: the window less the reply and 65,536 of headroom.
test.each([
  ['is held back in the middle of a turn', { window: 100_000 }, false],
  ['is left to DSH when the window is unknown', {}, true],
  ['is left to DSH when the budget is off', { window: 100_000, budget: false }, true],
])('compaction %s', async (_name, plugin, compacts) => {
  const box = createSandbox()
  const { url, purposes } = await serve((step) => {
    if (step > 4) return say('Finished.')
    const { deltas, finish } = callTool('read', { file_path: box.write(`${step}.txt`, 'text') })
    return { deltas: [{ content: `${step}. ${prose(600)}` }, ...deltas], finish }
  })
  configureDsh(box, { url, plugin, model: { contextWindow: 100_000, maxTokens: 4096 } })
  expect((await runDsh(box, patchableDsh(), 'Read.')).stdout).toContain('Finished.')
  expect(purposes.includes('compaction')).toBe(compacts)
})

test('in a window that DSH would never compact, it does so once, between turns, when the budget asks', async () => {
  const box = createSandbox()
  const { url, purposes, requests } = await serve((turn) =>
    say(`${prose(70)}Part ${turn} is done.`),
  )
  configureDsh(box, { url, plugin: { window: 8192 }, model: { contextWindow: 8192 } })
  const web = await openDshWeb(box, patchableDsh())
  onTestFinished(web.close)
  await web.startConversation()

  let turn = 0
  const takeTurn = () => web.send(`Do part ${++turn}.`, `Part ${turn} is done.`)
  while (turn < 10 && !purposes.includes('compaction')) await takeTurn()
  expect(purposes.indexOf('compaction')).toBeGreaterThanOrEqual(3)
  expect(JSON.stringify(requests.at(-1))).toMatch(new RegExp(`${SUMMARY}.*Do part ${turn}\\.`))
  await takeTurn()
  expect(purposes.slice(-3)).toEqual(['compaction', 'chat', 'chat'])
})
