/** Breaks conversations with real stock DSH, repairs them, and opens and continues them in the real web UI. */
import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { callTool, say, startScriptedServer } from '../../scripts/demo/scripted-server.ts'
import { dshEntry } from '../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { configureDsh, copyDsh, runDsh, stockDsh } from '../support/dsh.ts'
import { openDshWeb } from '../support/dsh-web.ts'
import { createSandbox, waitFor } from '../support/sandbox.ts'
import { decompress, repair, storedFiles } from '../support/stored-conversations.ts'
import { program } from '../support/tools.ts'

const read = (file, id = 'call_0') => callTool('read', { file_path: file }, id)
const together = (...replies) => ({
  deltas: replies.map(({ deltas }, index) => ({
    tool_calls: [{ ...deltas[0].tool_calls[0], index }],
  })),
  finish: 'tool_calls',
})
const readInCode = (...files) =>
  callTool('run_code', {
    description: 'Read files',
    code: `return Promise.all(${JSON.stringify(files)}.map((file_path) => tools.read({ file_path })))`,
  })
const delegate = (tool, prompt) =>
  callTool(tool, { description: prompt, prompt, run_in_background: false })
const signed = (reply) => ({
  ...reply,
  deltas: [
    ...reply.deltas,
    { reasoning_details: [{ type: 'reasoning.encrypted', id: 'call_0', data: 'c2VjcmV0' }] },
  ],
})
/** DSH packs a run of small fragments into one row of another shape. */
function slowly({
  deltas: [
    {
      tool_calls: [call],
    },
  ],
  finish,
}) {
  const fragment = (text) => ({
    tool_calls: [{ ...call, function: { ...call.function, arguments: text } }],
  })
  return { deltas: [...call.function.arguments].map(fragment), finish }
}
const overflow = (response) => {
  response.writeHead(400).end(JSON.stringify({ error: { message: 'context length exceeded' } }))
}
const escalate = callTool('bash', {
  command: 'true',
  description: 'Ask for more',
  sandbox_permissions: 'danger-full-access',
  justification: 'To be asked',
})

/** The model's replies for each task, which also names the conversation and its folder. */
const TASKS = {
  'task-repeated': [signed(read('a.txt')), signed(slowly(read('b.txt'))), slowly(escalate)],
  'task-empty': [slowly(read('a.txt', '')), together(read('b.txt', ''), read('c.txt', ''))],
  'task-parallel': [
    together(read('a.txt'), read('b.txt', 'call_1')),
    together(read('c.txt'), read('a.txt', 'call_1')),
  ],
  'task-code': [readInCode('a.txt', 'b.txt'), readInCode('c.txt')],
  'task-compacted': [read('a.txt'), read('long.txt'), read('b.txt'), overflow, read('c.txt')],
  'task-delegating': [read('a.txt'), delegate('subagent', 'task-child')],
  'task-child': [read('b.txt'), read('c.txt')],
  'task-forking': [read('a.txt')],
  'task-killed': [read('a.txt'), delegate('subagent', 'task-fatal')],
  'task-fatal': [() => void doomed.stop()],
  'task-healthy': [read('a.txt', 'call_1'), read('b.txt', 'call_2')],
}
const BROKEN = ['repeated', 'empty', 'parallel', 'code', 'compacted', 'delegating'].map(
  (name) => `task-${name}`,
)

const box = createSandbox()
let server: Awaited<ReturnType<typeof startScriptedServer>>
let originals: Buffer[]
let doomed: ReturnType<typeof box.start>

const contents = () => storedFiles(box).map((file) => readFileSync(file))
const storedText = (task) =>
  storedFiles(box)
    .filter((file) => file.includes(task))
    .map((file) => decompress(readFileSync(file)))
    .join()

function script({ messages, tools }, response) {
  const task = /task-[a-z]+/.exec(
    JSON.stringify(messages.filter(({ role }) => role === 'user')),
  )?.[0]
  if (!tools) return say(task)
  if (JSON.stringify(messages.at(-1)).includes('compaction engine'))
    return say(`Summary of ${task}.`)
  const next = TASKS[task].shift() ?? say(`Finished ${task}.`)
  return typeof next === 'function' ? next(response) : next
}

function folderFor(task) {
  for (const name of ['a', 'b', 'c'])
    box.write(`${task}/${name}.txt`, `content of ${name}, which mentions call_0`)
  return dirname(
    box.write(
      `${task}/long.txt`,
      'A line that makes the result long enough to prune.\n'.repeat(400),
    ),
  )
}

async function inWebUi(install, use) {
  const ui = await openDshWeb(box, install)
  try {
    const more = ui.page.getByRole('button', { name: /^Show \d+ more/ })
    await ui.page.addLocatorHandler(more, () => more.click())
    await use(ui)
  } finally {
    await ui.close()
  }
}

beforeAll(async () => {
  server = await startScriptedServer(script)
  configureDsh(box, { url: server.url })
  for (const task of [...BROKEN, 'task-healthy', 'task-forking']) {
    const env = task === 'task-code' ? { DSH_TOOLS_MODE: 'code' } : {}
    const { stdout, stderr } = await runDsh(box, stockDsh(), task, { env, cwd: folderFor(task) })
    expect(stdout + stderr).toContain(`Finished ${task}`)
  }
  const args = [dshEntry(stockDsh()), '--profile', 'headless', 'task-killed']
  doomed = box.start(program('node'), args, { cwd: folderFor('task-killed') })
  await doomed.finished
})
afterAll(() => server.close())

test('stock DSH cannot load these conversations, and repair does not write while it runs', async () => {
  await inWebUi(stockDsh(), async (ui) => {
    // A fork starts with a copy of its parent's finished turns, so this one inherits a call_0.
    await ui.openConversation('task-forking')
    await ui.waitForText('Finished task-forking')
    TASKS['task-forking'].push(
      delegate('subagent_fork', 'Read b'),
      read('b.txt'),
      say('The fork is done.'),
      say('Back in the parent.'),
    )
    await ui.send('Fork now', /./)
    await waitFor('the turn to be stored', () =>
      /Back in the parent.*"turn\/end"/s.test(storedText('task-forking')),
    )

    for (const task of [...BROKEN, 'task-killed']) {
      // Without this, the last conversation's error could pass for this one's.
      await ui.openConversation('task-healthy')
      await ui.waitForText('Finished task-healthy')
      await ui.openConversation(task)
      const cause = task === 'task-empty' ? 'must have tool source' : 'more than one start'
      await ui.waitForText(new RegExp(`Failed to load history.*${cause}`))
    }
    // Opening a conversation that was cut off makes DSH close its open call.
    await waitFor('the closing result', () =>
      storedText('task-killed').includes('interrupted-tool-result-call_0'),
    )

    const { code, conversations } = await repair(box, '--write')
    expect(code).toBe(1)
    expect(conversations[0].reason).toMatch(/DSH is running as process \d+ and uses this home/)
    expect(storedFiles(box, '*')).toEqual(storedFiles(box))
  })
  originals = contents()
})

test('repair lists the broken conversations, forks and subagents included, and writes nothing', async () => {
  const { code, stdout } = await box.cli(['repair'])
  expect(code).toBe(0)
  expect(stdout).toMatch(
    /^broken {2}\d{4}-\d\d-\d\d \d\d:\d\d {2}task-empty\n {2}3 calls with an empty ID$/m,
  )
  expect(stdout).toContain('conversations: 10 broken.')
  expect(stdout).not.toContain('task-healthy')
  expect(contents()).toEqual(originals)
})

test('--undo brings back every byte', async () => {
  await repair(box, '--write')
  expect(contents()).not.toEqual(originals)
  expect((await repair(box, '--undo')).code).toBe(0)
  expect(contents()).toEqual(originals)
})

test('--write changes every ID field and nothing else, and a second run changes nothing', async () => {
  const { code, conversations } = await repair(box, '--write')
  expect([code, conversations.length]).toEqual([0, 10])
  let all = ''
  for (const { file, backup } of conversations) {
    const text = decompress(readFileSync(file))
    expect(text.replace(/tg[0-9a-z]{8}_(call00000)?/g, '')).toBe(decompress(readFileSync(backup)))
    all += text
  }
  expect(all).not.toMatch(/["-]call_[01]|(id|Id)":""|mentions tg/)
  const covered = [
    'tool-call-chunks',
    'code-dispatch',
    'approval/asked',
    'compaction/prune',
    'compaction/summary',
  ]
  expect(
    [...covered, 'thoughtSignature', 'seedLength'].filter((kind) => !all.includes(kind)),
  ).toEqual([])

  const repaired = contents()
  expect(await repair(box, '--write')).toMatchObject({ code: 0, conversations: [] })
  expect(contents()).toEqual(repaired)
})

test('repaired conversations load in the web UI and go on, and the server gets its own IDs', async () => {
  configureDsh(box, { url: server.url, plugin: true })
  await inWebUi(copyDsh(), async (ui) => {
    for (const task of [...BROKEN, 'task-forking', 'task-killed']) {
      await ui.openConversation(task)
      await ui.waitForText(task === 'task-killed' ? /call was interrupted/ : `Finished ${task}`)
      TASKS[task].push(read('c.txt'), say(`Continued ${task}.`))
      expect(await ui.send('Go on', `Continued ${task}`)).not.toContain('Failed to load')

      const { messages } = server.requests.findLast(({ tools }) => tools)
      const calls = messages.flatMap(({ tool_calls = [] }) => tool_calls)
      expect(new Set(calls.map(({ id }) => id)).size).toBe(calls.length)
      expect(calls.length).toBeGreaterThan(1)
      for (const { id, function: call } of calls) {
        expect(id).toMatch(/^call_?\d+\w*$/)
        const file = /(\w)\.txt/.exec(call.arguments)?.[1]
        const { content } = messages.find(({ tool_call_id }) => tool_call_id === id)
        if (file) expect(content).toContain(`content of ${file}`)
      }
    }
  })
  expect((await repair(box)).conversations).toEqual([])
})
