import { describe, expect, test, vi } from 'vitest'
import { appendToLog } from '../../../plugin/guard/log.ts'
import { mockLmStudio, mockVllm } from '../../servers/mocks.ts'
import { brokenText, store } from '../../support/conversation.ts'
import { desk, provider } from './desk.ts'
import { examine, finding, healthy, saying, withOpenCode } from './findings.ts'

describe('windows', () => {
  test.each([
    [32_768, true, saying('pass', /same window/)],
    [8192, true, saying('warn', /rest goes unused/, /"limit.context" to 32768/)],
    [131_072, true, saying('pass', /plugin fits/)],
    [131_072, false, saying('fail', /outgrow/)],
  ])('a declared window of %i (plugin: %s)', async (context, plugin, expected) => {
    const { url } = await mockVllm({ window: 32_768, reply: healthy })
    const result = await withOpenCode(url, { plugin, model: { limit: { context } } }).json('doctor')
    expect(finding(result, 'declared-window')).toMatchObject(expected)
  })

  test("the first request is the user's own once one is logged", async () => {
    const { json } = withOpenCode((await mockVllm({ window: 32_768, reply: healthy })).url)
    expect(finding(await json('doctor'), 'first-request')).toMatchObject(
      saying('pass', /stock first request takes about 6,900/),
    )
    const parts = [
      { kind: 'tool', before: 20_000 },
      { kind: 'history', before: 9000 },
    ]
    appendToLog({ host: 'OpenCode', model: 'qwen', report: { purpose: 'chat', parts } })
    expect(finding(await json('doctor'), 'first-request')).toMatchObject(
      saying('warn', /about 20,000/, /--max-model-len 65536/),
    )
  })

  test('long instructions alone are not said to shorten the prompt', async () => {
    const { json, write } = withOpenCode((await mockVllm({ window: 32_768, reply: healthy })).url)
    write('project/AGENTS.md', 'Keep each function short and name it well.\n'.repeat(1000))
    expect(finding(await json('doctor'), 'first-request')).toMatchObject(
      saying('warn', /leaves little room to work in/),
    )
  })

  test('a window past the trained length, or held down by the settings, is a warning', async () => {
    expect(
      finding(await examine(mockLmStudio({ window: 65_536 }), 'qwen/qwen3-8b'), 'window'),
    ).toMatchObject(saying('warn', /degrade/, /32768/))
    const { json, settings } = withOpenCode((await mockVllm({ window: 32_768 })).url)
    settings({ window: 4096 })
    const result = await json('doctor')
    expect(finding(result, 'window')).toMatchObject(saying('warn', /hold it to 4,096/))
    expect(finding(result, 'first-request').next).toMatch(/^Raise "window" in/)
  })
})

describe('hosts', () => {
  test('no host is a failure that says how to check a server alone', async () => {
    expect(await desk().run('doctor')).toMatchObject({
      code: 1,
      output: expect.stringContaining('cli.js doctor --url URL --model NAME'),
    })
  })

  test('a missing or turned-off plugin fails only a host that has a self-hosted server', async () => {
    const { json, openCode, write } = withOpenCode((await mockVllm()).url, { plugin: false })
    expect(finding(await json('doctor'), 'plugin')).toMatchObject(
      saying('fail', /not registered/, /setup --host opencode$/),
    )
    write('project/opencode.json', { plugin: ['toolcall-guard@0.1.0'] })
    expect(finding(await json('doctor'), 'plugin').verdict).toBe('pass')
    vi.stubEnv('TOOLCALL_GUARD', 'off')
    expect(finding(await json('doctor'), 'plugin')).toMatchObject(
      saying('fail', /TOOLCALL_GUARD=off/),
    )
    openCode({})
    expect(await json('doctor')).toMatchObject({ ok: true })
  })

  test('a profile without the plugin, and broken conversations, are mentioned', async () => {
    const { json, write, home } = desk()
    write('.dsh/profiles/web/package.json', { dsh: { profile: { bundles: ['toolcall-guard'] } } })
    write('.dsh/profiles/headless/package.json', {})
    store(`${home}/.dsh`, 'a', brokenText())
    const result = await json('doctor')
    expect(finding(result, 'plugin')).toMatchObject(
      saying('warn', /not in headless/, /--profile headless$/),
    )
    expect(finding(result, 'conversations')).toMatchObject(
      saying('warn', /1 stored conversation has/, /repair --write/),
    )
  })

  test('files that do not parse are named once each, with their line', async () => {
    const { json, openCode, settings } = desk()
    settings('{\n"window": }')
    openCode('{\n\n"model" 1}')
    const failures = (await json('doctor')).findings.filter(({ verdict }) => verdict === 'fail')
    expect(failures).toMatchObject([
      saying('fail', /config\.jsonc does not parse at line 2/),
      saying('fail', /opencode\.json does not parse at line 3/),
    ])
  })

  test("a server that only a project's config names is sent nothing", async () => {
    const { json, openCode, write } = desk()
    const sent = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('sent'))
    openCode({})
    write('project/opencode.json', { provider: { theirs: provider('http://gpu.invalid/v1') } })
    expect(finding(await json('doctor'), 'route')).toMatchObject(
      saying('skip', /sent nothing/, /--url http:\/\/gpu.invalid\/v1 --model qwen/),
    )
    expect(sent).not.toHaveBeenCalled()
  })
})
