import { describe, expect, onTestFinished, test } from 'vitest'
import { callTool, say } from '../../../scripts/demo/scripted-server.ts'
import { OPENCODE_2, openCodeBinary } from '../../support/opencode.ts'
import { openCode2Session } from '../../support/opencode-session.ts'
import { startService } from '../../support/opencode-tui.ts'
import { waitFor } from '../../support/sandbox.ts'
import { playResponses } from '../../support/wire-cases.ts'
import { staged, tokensIn } from './staged.ts'

const SMALL = { window: 4096 }
const READ = callTool('read', { path: 'a.txt' })
const UNKNOWN = callTool('launch_rocket', {})

const rolesOf = ({ messages }) => messages.map(({ role }) => role).join(' ')

async function inSession(options) {
  const stage = await staged(OPENCODE_2, options)
  const session = await openCode2Session(stage.box)
  onTestFinished(session.close)
  return { ...stage, session }
}

describe('requests', () => {
  test("every attempt carries a later plugin's header", async () => {
    const script = playResponses([UNKNOWN, READ])
    const { addPlugin, run, runs, chats, headers } = await staged(OPENCODE_2, { script })
    addPlugin(
      'with-key',
      `export default { id: 'key', async setup({ session }) {
        await session.hook('http.request', (event) => {
          event.request = new Request(event.request)
          event.request.headers.set('x-key', 'yes')
        })
      } }`,
    )
    await run()
    expect(runs()).toEqual(['a.txt'])
    expect(chats()).toHaveLength(3)
    expect(new Set(headers.map((sent) => sent['x-key']))).toEqual(new Set(['yes']))
  })

  test('are guarded when the provider compresses them', async () => {
    const script = () => say('Done.')
    const { url, configure, run, chats } = await staged(OPENCODE_2, { script, settings: SMALL })
    const options = { baseURL: url, encoding: 'gzip' }
    const ollama = { npm: '@ai-sdk/openai-compatible', options, models: { tiny: {} } }
    configure({ config: { provider: { ollama } } })
    expect((await run()).stderr).toContain('fitting requests')
    expect(chats()).toHaveLength(1)
  })

  test('a fault that stays ends the turn, and the host does not ask again on top', async () => {
    const { run, chats } = await staged(OPENCODE_2, { script: () => UNKNOWN })
    expect((await run()).stderr).toContain('Asking the model again did not help')
    expect(chats()).toHaveLength(3)
  })

  test('stopping the turn closes a probe, a first attempt, a retry and a reply under way', async () => {
    let connection = 'none'
    let hangs = 'probe'
    const hold = (response) => {
      connection = 'open'
      response.on('close', () => {
        connection = 'closed'
      })
    }
    // OpenCode itself asks for the tags.
    const fallback = ({ url }, _body, response) =>
      hangs === 'probe' && url !== '/api/tags' ? hold(response) : response.writeHead(404).end()
    const script = ({ messages }, response) => {
      if (hangs === 'nothing') return say('Back again.')
      if (hangs === 'retry' && !JSON.stringify(messages).includes('launch_rocket')) return UNKNOWN
      if (hangs === 'reply') response.write('data: {"choices":[{"delta":{"content":"So"}}]}\n\n')
      hold(response)
    }
    const { session } = await inSession({
      script,
      fallback,
      config: { agent: { title: { disable: true } } },
    })
    for (hangs of ['probe', 'first attempt', 'retry', 'reply']) {
      await session.send(`Hang in the ${hangs}.`, hangs)
      await waitFor(hangs, () => connection === 'open')
      await session.abort()
      await waitFor(`the end of the ${hangs}`, () => connection === 'closed', 8000)
    }
    hangs = 'nothing'
    expect(await session.send('Go on.', 'Back again.')).not.toContain('toolcall-guard:')
  })
})

describe('notices in `opencode run`', () => {
  test('go to stderr, early or late, cost no request, and never reach the model', async () => {
    const script = playResponses([{ ...say('The first half'), finish: 'length' }, say('Done.')])
    const { run, chats, box } = await staged(OPENCODE_2, { script, settings: SMALL })
    const first = await run()
    expect(first).toMatchObject({ code: 0, stdout: 'The first half\nDone.\n' })
    expect(first.stderr).toMatch(/⚙.*fitting requests.*⚙.*toolcall-guard: /s)
    expect(first.stderr).not.toMatch(/failed|Error/)
    expect(chats()).toHaveLength(2)

    await run(['-c'])
    expect(rolesOf(chats()[2])).toBe('system user assistant user assistant user')
    expect(JSON.stringify(chats()).replaceAll(box.root, '')).not.toContain('toolcall-guard')
  })

  test('are shown after the last reply too', async () => {
    const script = () => say('Done.')
    const { box, run, chats } = await staged(OPENCODE_2, { script, settings: SMALL })
    // The log is written when a reply ends, and here a folder is in its place.
    box.write('../home/.local/state/toolcall-guard/requests.jsonl/file', '')
    const { code, stdout, stderr } = await run(['--title', 'A title'])
    expect([code, stdout]).toEqual([0, 'Done.\n'])
    expect(stderr).toMatch(/⚙.*fitting requests.*⚙.*log cannot be written/s)
    await run(['-c'])
    expect(chats().map(rolesOf)).toEqual(['system user', 'system user assistant user'])
  })

  test('come from the background service, in each new conversation', async () => {
    const script = () => say('Done.')
    const { box } = await staged(OPENCODE_2, { script, settings: SMALL })
    onTestFinished(await startService(box))
    for (const task of ['One.', 'Two.']) {
      const { stdout, stderr } = await box.run(openCodeBinary(OPENCODE_2.version), ['run', task])
      expect(stdout).toBe('Done.\n')
      expect(stderr).toContain('toolcall-guard: fitting requests')
    }
  })
})

describe('compaction', () => {
  const LONG = 'The depot sorts each parcel by region before the courier arrives. '.repeat(45)
  const isSummary = ({ messages }) => /summary/.test(messages.at(-1).content)

  async function converse(turns, { summary = '## Objective\n- Sort parcels.', ...options } = {}) {
    const script = (request) => {
      if (isSummary(request)) return say(summary)
      const answer = say(`${LONG}End of ${request.messages.at(-1).content}`)
      return { ...answer, usage: { prompt_tokens: tokensIn(request), completion_tokens: 600 } }
    }
    const model = { limit: { context: 4096, output: 1024 } }
    const stage = await inSession({ script, settings: SMALL, model, ...options })
    for (let turn = 1; turn <= turns; turn++)
      await stage.session.send(`turn ${turn}.`, `End of turn ${turn}.`)
    await stage.session.idle()
    return { ...stage, summaries: () => stage.requests.filter(isSummary) }
  }

  test('is held back in a full window, and brought on once between turns', async () => {
    const { requests, summaries } = await converse(5)
    expect(summaries()).toHaveLength(1)
    const before = requests.slice(0, requests.indexOf(summaries()[0]))
    expect(before.at(-1).messages.at(-1).content).toBe('turn 4.')
    expect(JSON.stringify(requests.at(-1))).toContain('Sort parcels.')
  })

  test('is not tried after every turn when the model cannot write the summary', async () => {
    const { summaries } = await converse(8, { summary: 'No.' })
    // OpenCode asks twice.
    expect(summaries()).toHaveLength(2)
  })

  test('is left off when the user has turned it off', async () => {
    const { summaries } = await converse(5, { config: { compaction: { auto: false } } })
    expect(summaries()).toEqual([])
  })

  test('by hand does not resume a turn for a notice that was waiting', async () => {
    const { session, requests, summaries } = await converse(1)
    await session.command('toolcall-guard')
    const sent = requests.length
    await session.compact()
    expect(requests.slice(sent)).toEqual(summaries())
    expect(summaries()).toHaveLength(1)
  })

  test('is left to the host while the window is unknown', async () => {
    const play = playResponses([READ])
    const script = (request) => (isSummary(request) ? say('## Objective') : play(request))
    const model = { limit: { context: 4096, output: 1024 } }
    const { run, requests } = await staged(OPENCODE_2, { script, model })
    await run()
    expect(requests.some(isSummary)).toBe(true)
  })
})
