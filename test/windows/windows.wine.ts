/** Every command, and the plugin in real pi, under Windows' own Node. */
import { lstatSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import glob from 'fast-glob'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { callTool, say } from '../../scripts/demo/scripted-server.ts'
import { read } from '../support/adapter.ts'
import { startBed } from '../support/bed.ts'
import { brokenText, store } from '../support/conversation.ts'
import { decompress, withZstd } from '../support/stored-conversations.ts'
import { serverView, writeWireFiles } from '../support/wire-cases.ts'
import { sourceLines } from '../support/work.ts'
import { createMachine, jsonOf, outputOf } from './machine.ts'

const WINDOW = 4096

/** Ollama runs outside Wine. */
let ollama: Awaited<ReturnType<typeof startBed>>

beforeAll(async () => {
  ollama = await startBed(WINDOW)
})

afterAll(() => ollama?.stop())

/** The home's files with their texts. Node keeps a cache in Temp. */
function filesIn(cwd: string) {
  const names = glob.sync('**', { cwd, dot: true, ignore: ['Temp'] })
  return Object.fromEntries(names.map((name) => [name, read(join(cwd, name))]))
}

/** Ollama answers all but the chat itself, which gets `replies` in order. */
async function machineWith(replies) {
  const server = await ollama.serve(() => replies.shift() ?? say('Finished.'))
  onTestFinished(server.close)
  const machine = createMachine(server.url)
  writeWireFiles(machine.box)
  return { ...machine, server }
}

test('setup registers each host without links, and its own command takes all back', async () => {
  const { box, cli, run, windowsPath } = createMachine(ollama.url)
  const before = filesIn(box.home)
  const registered = async () => {
    const { hosts } = await jsonOf(cli('status', '--json'))
    return hosts.filter(({ registrations }) => registrations.length).map(({ name }) => name)
  }
  const hosts = ['dsh', 'opencode', 'pi']
  for (const [nth, host] of hosts.entries()) {
    await outputOf(cli('setup', '--host', host))
    expect(await registered()).toEqual(hosts.slice(0, nth + 1))
  }

  const copy = join(box.dshHome, 'profiles/headless/node_modules/toolcall-guard')
  expect(lstatSync(copy).isDirectory()).toBe(true)
  const config = await outputOf(run('dsh', '--profile', 'headless', '--dump-config'))
  expect(config).toContain('name: toolcall-guard/dsh')
  // DSH reads its configuration, but DSH and OpenCode do not run here, so Node imports what they would.
  const entries = [
    join(copy, 'dist/dsh.js'),
    join(box.home, '.config/opencode/plugins/toolcall-guard.js'),
  ]
  for (const entry of entries) await outputOf(run('node', windowsPath(entry)))

  const command = windowsPath(join(box.home, '.local/bin/toolcall-guard.cmd'))
  expect(await outputOf(run(command, 'status'))).toMatch(/^DSH 0\.2\.1-rc\.2$.*^pi 1\.12\.0$/ms)
  expect((await run(command, 'no-such-command')).code).toBe(1)
  await outputOf(run(command, 'setup', '--uninstall'))
  const { '.dsh/profiles/headless/cordis.yml': _writtenByDsh, ...after } = filesIn(box.home)
  expect(after).toEqual(before)
})

test('patch finds the DSH behind dsh.cmd, and restore leaves it as it was', async () => {
  const { cli, adapter, windowsPath } = createMachine(ollama.url)
  const state = () => [read(adapter), readdirSync(dirname(adapter))]
  const stock = state()
  expect(await outputOf(cli('patch'))).toContain(`Patched ${windowsPath(adapter)}`)
  expect(read(adapter)).not.toBe(stock[0])
  expect(await outputOf(cli('status'))).toMatch(/pi-ai [\d.]+: patched/)
  await outputOf(cli('restore'))
  expect(state()).toEqual(stock)
})

test('repair gives the calls of a compressed conversation their own IDs, and can be undone', async () => {
  const { box, cli } = createMachine(ollama.url)
  const frames = /^(.*?\n)(.*)$/s.exec(brokenText()).slice(1)
  const broken = Buffer.concat(
    frames.map((text) => withZstd('(zlib, text) => zlib.zstdCompressSync(text)', text)),
  )
  const file = store(box.dshHome, 'a', broken, 'session.jsonl.zstd')
  expect((await cli('repair')).stdout).toContain('2 calls with the ID call_0')

  await outputOf(cli('repair', '--write'))
  const text = decompress(readFileSync(file))
  expect(new Set(text.match(/(?<="callId":")\w+/g)).size).toBe(2)
  expect(text.replace(/tg[0-9a-z]{8}_/g, '')).toBe(brokenText())

  await outputOf(cli('repair', '--undo'))
  expect(readFileSync(file)).toEqual(broken)
  expect(readdirSync(dirname(file))).toEqual(['session.jsonl.zstd'])
})

test('doctor fails stock hosts at 4,096, raise --use mends that, and --undo takes it back', async () => {
  const { box, cli } = createMachine(ollama.url)
  const before = filesIn(box.home)
  const doctor = async () => {
    const { findings } = JSON.parse((await cli('doctor', '--json')).stdout)
    const of = (name) => findings.filter(({ check }) => check === name)
    return { window: of('window')[0].message, first: of('first-request').map((f) => f.verdict) }
  }
  const small = await doctor()
  expect(small.window).toContain('4,096')
  expect(small.first).toContain('fail')

  await outputOf(cli('raise', 'tiny', '--use'))
  for (const file of [
    '.dsh/cordis.patch.yml',
    '.config/opencode/opencode.json',
    '.pi/agent/settings.json',
  ])
    expect(read(join(box.home, file))).toContain('tiny:ctx32768')
  const raised = await doctor()
  expect(raised.window).toContain('32,768')
  expect(raised.first).toEqual(['pass', 'pass', 'pass'])

  await outputOf(cli('raise', '--undo'))
  expect(filesIn(box.home)).toMatchObject(before)
  expect(await outputOf(cli('raise', '--undo'))).toContain('nothing to undo')
})

test('pi gets repeated IDs repaired and runs a call written as text, which stock pi does not', async () => {
  const replies = []
  const { box, cli, run, server, windowsPath } = await machineWith(replies)
  const asText = { name: 'read', arguments: { path: windowsPath(join(box.work, 'c.txt')) } }
  const play = async () => {
    replies.push(
      callTool('read', { path: 'a.txt' }, 'call_0'),
      callTool('read', { path: 'b.txt' }, 'call_0'),
      say(`<tool_call>\n${JSON.stringify(asText)}\n</tool_call>`),
    )
    const answer = await outputOf(run('pi', '--print', 'Read the files.'))
    return { answer, ...serverView(server.requests) }
  }
  expect(await play()).toMatchObject({
    answer: expect.stringContaining('<tool_call>'),
    ids: ['call_0', 'call_0'],
  })

  await outputOf(cli('setup', '--host', 'pi'))
  const { answer, ids, runs } = await play()
  expect([answer.trim(), new Set(ids).size]).toEqual(['Finished.', 3])
  expect(runs).toEqual(['a.txt', 'b.txt', 'c.txt'])
})

test("pi's request is fitted to Ollama's window, and budget and status tell so", async () => {
  const { box, cli, run, server } = await machineWith([callTool('read', { path: 'large.ts' })])
  const lines = sourceLines(1, 700)
  box.write('large.ts', lines.join('\r\n'))
  box.write('AGENTS.md', '\uFEFFAlways answer in French.\r\n')
  await outputOf(cli('setup', '--host', 'pi'))
  expect(await outputOf(run('pi', '--print', 'Explain large.ts.'))).toContain('Finished.')

  const { request, prompt, tokens } = server.seen.at(-1)
  expect(tokens.length + request.max_tokens).toBeLessThanOrEqual(WINDOW)
  for (const text of ['Explain large.ts.', 'Always answer in French.', lines[0]])
    expect(prompt).toContain(text)
  const budget = await jsonOf(cli('budget', '--json'))
  expect(budget).toMatchObject({ host: 'pi', window: WINDOW, outcome: 'fitted' })
  expect(budget.before).toBeGreaterThan(WINDOW)
  expect(await outputOf(cli('status'))).toMatch(/Last request to tiny: [\d,]+ of 4,096/)
})
