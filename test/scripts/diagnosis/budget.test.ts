import { appendFileSync, renameSync, truncateSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { appendToLog, logFile, olderLogFile } from '../../../plugin/guard/log.ts'
import { MAX_REQUEST_BYTES } from '../../../scripts/diagnosis/budget/request-file.ts'
import { widthOf } from '../../../scripts/shared/terminal.ts'
import { countOf, mockLmStudio, mockVllm } from '../../servers/mocks.ts'
import { CONTROLS, desk, ESCAPES, requestWith, tool } from './desk.ts'

const crowded = () =>
  requestWith('Hello.', {
    tools: [tool('read'), tool('mcp__github__issues', 300), tool('mcp__github__pulls', 200)],
  })

function logged(model: string, report = {}) {
  const parts = [
    { kind: 'system', before: 1000, after: 200 },
    { kind: 'tool', name: 'browser_click', before: 3000, after: 100 },
    { kind: 'tool', name: 'browser_type', before: 2000, after: 100 },
    { kind: 'skill', name: 'deploy', before: 460, after: 20 },
    { kind: 'instructions', before: 400, after: 400 },
    { kind: 'history', before: 300, after: 32 },
  ]
  const sizes = {
    window: 4096,
    before: 6460,
    after: 420,
    reserve: 512,
    reply: 3000,
    method: 'checked',
  }
  const entry = {
    time: '2026-01-02T03:04:05Z',
    host: 'OpenCode',
    model,
    server: 'Ollama',
    source: 'server',
  }
  appendToLog({
    ...entry,
    report: {
      purpose: 'chat',
      outcome: 'fitted',
      reductions: ['deferred tools'],
      ...sizes,
      parts,
      ...report,
    },
  })
}

describe('with no file', () => {
  test('it shows the latest request, largest part first, and ends with what would free most room', async () => {
    const { run } = desk()
    logged('older')
    logged('qwen3:8b')
    const { code, output } = await run('budget')
    expect(code).toBe(0)
    expect(output).toMatch(/^Latest request from OpenCode to qwen3:8b on Ollama/)
    expect(output).toMatch(/as given +6,460 {2}#+!+\nfitted +420 {2}#+\.+\n/)
    expect(output).toMatch(
      /3,000 +100 {2}tool browser_click\n.*browser_type\n.*system prompt\n.*skill deploy\n.*AGENTS.*\n.*history\n.*room for the reply/,
    )
    expect(output).toMatch(/ raise qwen3:8b --/)
    expect(output).toMatch(
      /at most:\n +400 {2}Shorten AGENTS\.md[^\n]*\n +200 {2}Turn off the MCP server browser, with the 2 tools named browser_\*/,
    )
    expect(output).not.toMatch(/compact|description of the skill/)
    expect((await run('budget', '--check')).code).toBe(1)
  })

  test('it passes over titles, ended loops and torn lines, into the older log', async () => {
    const { json } = desk()
    logged('wanted')
    renameSync(logFile(), olderLogFile())
    logged('titler', { purpose: 'title' })
    appendToLog({ host: 'DSH', model: 'looper', interventions: { stopped: 'loop' } })
    appendFileSync(logFile(), '{"time":"2026')
    expect((await json('budget')).model).toBe('wanted')
  })

  test('it says what to do when there is nothing to show', async () => {
    const { run, settings } = desk()
    expect((await run('budget')).error).toMatch(/No request is logged yet.*Send a message/)
    expect((await run('budget', '--fit')).error).toMatch(
      /--fit needs a saved request.*saveRequests/,
    )
    appendToLog({ time: '', host: 'DSH', model: 'qwen' })
    expect((await run('budget')).error).toMatch(/window is not known.*State it as "window"/)
    settings({ budget: false })
    expect((await run('budget')).error).toMatch(/"budget" is off/)
  })
})

describe('with a file', () => {
  test('--check fails only when the request as given does not fit', async () => {
    const { run, json, write } = desk()
    const file = write('request.json', crowded())
    expect((await run('budget', file, '--window', '4096')).code).toBe(0)
    expect((await run('budget', file, '--window', '4,096', '--check')).code).toBe(1)
    expect((await run('budget', file, '--window', '8192', '--check')).code).toBe(0)
    expect(await json('budget', file, '--window', '8192')).toMatchObject({
      fits: true,
      outcome: 'fitted',
      methodBefore: 'estimated',
    })
    expect(await json('budget', file, '--window', '32768')).toMatchObject({
      fits: true,
      outcome: 'unchanged',
    })
  })

  test('--fit prints a request that then fits, and honours pinned tools', async () => {
    const { run, write, settings } = desk()
    settings({ pinTools: ['mcp__github__p*'] })
    const { output } = await run(
      'budget',
      write('request.json', crowded()),
      '--window',
      '4096',
      '--fit',
    )
    expect(JSON.parse(output).tools).toContainEqual(crowded().tools[2])
    expect(
      (await run('budget', write('fitted.json', output), '--window', '4096', '--check')).code,
    ).toBe(0)
  })

  test('a request that cannot be fitted is shown, but not printed', async () => {
    const { run, write } = desk()
    const request = requestWith('Hello.')
    request.messages.unshift({ role: 'system', content: 'word '.repeat(5000) })
    const file = write('request.json', request)
    expect((await run('budget', file, '--window', '4096')).output).toMatch(/even at its smallest/)
    expect(await run('budget', file, '--window', '4096', '--fit')).toMatchObject({
      code: 1,
      output: '',
      error: expect.stringContaining('holds 4,096'),
    })
  })

  test('it says when a paste is cut, and names a pin that matches nothing', async () => {
    const { run, write, settings } = desk()
    settings({ pinTools: ['read', 'browser_*'] })
    const request = requestWith('word '.repeat(5000), { tools: [tool('read')] })
    expect(
      (await run('budget', write('request.json', request), '--window', '4096')).output,
    ).toMatch(
      /1 had to be cut.*No tool or skill matches "browser_\*" in.*Put long pasted text in a file/s,
    )
  })

  test('it names the MCP server whose tools take most', async () => {
    const { json, write } = desk()
    const { savings, parts } = await json(
      'budget',
      write('request.json', crowded()),
      '--window',
      '32768',
      '--host',
      'dsh',
    )
    const tokens = parts
      .filter(({ name }) => name?.startsWith('mcp__'))
      .reduce((total, part) => total + part.after, 0)
    expect(savings).toEqual([
      {
        tokens,
        change: expect.stringMatching(
          /MCP server github, with the 2 tools named mcp__github__\*.*cordis.patch.yml/,
        ),
      },
    ])
  })

  test('a server that counts gives exact totals, and one that cannot gives estimates', async () => {
    const { run, json, write } = desk()
    const file = write('request.json', crowded())
    const { url } = await mockVllm({ window: 4096 })
    const fitted = JSON.parse((await run('budget', file, '--url', url, '--fit')).output)
    expect(await json('budget', file, '--url', url)).toMatchObject({
      window: 4096,
      before: countOf(crowded()),
      after: countOf(fitted),
      method: 'exact',
      methodBefore: 'exact',
      fits: false,
    })
    expect((await run('budget', file, '--url', url)).output).toContain(
      'Totals are exact, counted by vLLM',
    )
    const studio = await mockLmStudio()
    expect((await run('budget', file, '--url', studio.url, '--model', 'roomy')).output).toMatch(
      /window +16,384.*Counts are estimated\./s,
    )
    expect((await run('budget', file, '--url', url, '--model', 'other')).error).toMatch(
      /vLLM tells no window for other/,
    )
  })

  test('with no window given, it takes the logged one or a smaller one from the settings', async () => {
    const { run, json, write, settings } = desk()
    const file = write('request.json', crowded())
    expect((await run('budget', file)).error).toMatch(/window of qwen is not known.*--window/)
    logged('qwen')
    expect((await json('budget', file)).window).toBe(4096)
    settings('\ufeff// 小模型\r\n{ "models": { "qwen": { "window": 2048, } } }\r\n')
    expect((await json('budget', file)).window).toBe(2048)
  })

  test('a BOM and CRLF change nothing, with Chinese text', async () => {
    const { json, write } = desk()
    const text = JSON.stringify(requestWith('请读取这个文件。'.repeat(100)), null, 2)
    const clean = await json('budget', write('clean.json', text), '--window', '4096')
    expect(clean.before).toBeGreaterThan(500)
    expect(
      await json(
        'budget',
        write('保存 的.json', `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`),
        '--window',
        '4096',
      ),
    ).toEqual(clean)
  })

  test.each([
    [Buffer.from(`\ufeff${JSON.stringify(requestWith('hi'))}`, 'utf16le'), 'is not UTF-8 text'],
    [Buffer.from([0x22, 0xd6, 0xd0, 0xce, 0xc4, 0x22]), 'is not UTF-8 text'],
    [' \n', 'is empty'],
    ['{\n"messages": [\n}', 'is not valid JSON at line 3'],
    ['{"messages": []}\n{"messages": []}', 'is not valid JSON at line 2'],
    [
      JSON.stringify(requestWith('hi', { tools: Array(2001).fill(tool('a')) })),
      'more than 2000 tools',
    ],
    ['['.repeat(200_000), 'nested too deeply'],
    [
      '{"messages": [{"role": "user"}], "max_tokens": "300"}',
      'max_tokens is text, and must be a number',
    ],
    ['null', 'its value has the wrong type'],
    ['{"prompt": "hi"}', 'messages is missing'],
    ['{"messages": []}', 'messages is empty'],
    ['{"messages": [{"role": "user", "content": 5}]}', 'messages.0.content has the wrong type'],
    ['{"messages": [{"role": "user"}], "tools": [null]}', 'tools.0 has the wrong type'],
  ])('a bad file is refused with its cause: %#', async (content, cause) => {
    const { run, write } = desk()
    expect((await run('budget', write('bad.json', content), '--window', '4096')).error).toContain(
      cause,
    )
  })

  test('a missing file, a folder and a file past 64 MB are refused', async () => {
    const { run, write, home } = desk()
    const file = write('large.json', '')
    truncateSync(file, MAX_REQUEST_BYTES + 1)
    expect((await run('budget', file)).error).toContain('larger than 64 MB')
    expect((await run('budget', `${file}.missing`)).error).toMatch(/Cannot read .*ENOENT/)
    expect((await run('budget', home)).error).toMatch(/Cannot read /)
  })

  test('names can neither carry escapes nor run past 80 columns', async () => {
    const { run, write } = desk()
    const tools = [tool(`a${ESCAPES}\nb`, 300), tool('工具'.repeat(100), 300)]
    const request = requestWith('Hello.', { model: `m${ESCAPES}`, tools })
    const file = write('request.json', request)
    for (const form of [[], ['--json'], ['--fit']]) {
      expect((await run('budget', file, '--window', '4096', ...form)).output).not.toMatch(CONTROLS)
    }
    const { output } = await run('budget', file, '--window', '4096')
    expect(Math.max(...output.split('\n').map(widthOf))).toBeLessThanOrEqual(80)
    expect(
      JSON.parse((await run('budget', file, '--window', '32768', '--fit')).output),
    ).toMatchObject(request)
  })
})
