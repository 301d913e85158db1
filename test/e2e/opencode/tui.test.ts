import { expect, onTestFinished, test } from 'vitest'
import { say } from '../../../scripts/demo/scripted-server.ts'
import { OLD_OPENCODE, OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { openTui, startService } from '../../support/opencode-tui.ts'
import { waitFor } from '../../support/sandbox.ts'
import { staged, tokensIn } from './staged.ts'

const USED = 3432
const TOO_LARGE = { limit: { context: 32_768, output: 4096 } }

test.each([
  ['OpenCode 2 with its background service', OPENCODE_2, { service: true, model: TOO_LARGE }],
  ['OpenCode 2 standalone', OPENCODE_2, { args: ['--standalone'], reopens: true }],
  [OPENCODE.name, OPENCODE, { reopens: true }],
  [OLD_OPENCODE.name, OLD_OPENCODE, { model: TOO_LARGE }],
])(
  '%s shows notices, the real share of the window, and the status at no request',
  async (_name, host, { args = [], service, model, reopens }) => {
    // Even stock 1.2.27 never draws a reply that comes while its session view is opening.
    let opened = false
    const script = async (request) => {
      const { tools, messages } = request
      const sent = tokensIn(request)
      const usage = { prompt_tokens: sent, completion_tokens: USED - sent, total_tokens: USED }
      await waitFor('the session view', () => opened)
      const turn = messages.filter(({ role }) => role === 'user').length
      return tools?.length ? { ...say(`Answer ${turn}`), usage } : say('A title')
    }
    const { box, requests, chats } = await staged(host, {
      script,
      model,
      settings: { window: 4096 },
    })
    if (service) onTestFinished(await startService(box))
    let tui = openTui(box, host.version, args)
    onTestFinished(() => tui.close())
    await tui.shows(/Build.*tiny/)
    await tui.enter('Hello')
    await tui.shows((screen) => screen.includes('Hello') && /esc +interrupt/.test(screen))
    opened = true

    await tui.shows(/[┃◈] +toolcall-guard: fitting requests/)
    expect(await tui.shows('84% used')).toContain('3,432 tokens')
    await tui.enter('/toolcall-guard')
    await tui.shows(/tiny: [\d,]+ of 4,096 tokens/)
    await tui.enter('Again')
    await tui.shows('Answer 2')
    // A title and two answers: no compaction, and nothing for the command.
    expect(requests).toHaveLength(3)
    const said = chats()[1].messages.slice(1)
    expect(said.map(({ content }) => content.trim())).toEqual(['Hello', 'Answer 1', 'Again'])

    if (!reopens) return
    await tui.shows((screen) => !/esc +interrupt/.test(screen))
    await tui.close()
    tui = openTui(box, host.version, [...args, '--continue'])
    await tui.shows('84% used')
    expect(requests).toHaveLength(3)
  },
)
