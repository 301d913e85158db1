/** A DSH home whose conversations real stock DSH has broken. */
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { textOf } from '../../../plugin/protocol/chat.ts'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { dshEntry } from '../../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { codeModeOf } from '../../support/capture.ts'
import { configureDsh, stockDsh } from '../../support/dsh.ts'
import { openDshWeb } from '../../support/dsh-web.ts'
import { createSandbox, waitFor } from '../../support/sandbox.ts'
import { decompress, storedFiles } from '../../support/stored-conversations.ts'
import { program } from '../../support/tools.ts'

export const read = (file, id = 'call_0') => callTool('read', { file_path: file }, id)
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
export const delegate = (tool, prompt) =>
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
const run = (command) => callTool('bash', { command, description: 'Run it' })
const escalate = callTool('bash', {
  command: 'true',
  description: 'Ask for more',
  sandbox_permissions: 'danger-full-access',
  justification: 'To be asked',
})

/** The model's replies for each task, which also names the conversation and its folder. */
const taskReplies = () => ({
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
  'task-shell': [run('echo one'), run('echo two')],
  'task-forking': [read('a.txt')],
  'task-branch': [read('b.txt')],
  'task-killed': [read('a.txt'), run('touch started; sleep 10')],
  'task-healthy': [read('a.txt', 'call_1'), read('b.txt', 'call_2')],
})
/** A fork holds its parent's task before its own, and a compacted conversation only mentions its task. */
function taskOf(messages) {
  const said = messages.filter(({ role }) => role === 'user').map(textOf)
  return /task-[a-z]+/.exec(said.findLast((text) => text.startsWith('task-')) ?? said.join())?.[0]
}

export async function startHome() {
  const box = createSandbox()
  const tasks = taskReplies()
  const server = await startScriptedServer(({ messages, tools }, response) => {
    const task = taskOf(messages)
    if (!tools) return say(task)
    if (JSON.stringify(messages.at(-1)).includes('compaction engine'))
      return say(`Summary of ${task}.`)
    const next = tasks[task].shift() ?? say(`Finished ${task}.`)
    return typeof next === 'function' ? next(response) : next
  })
  const configure = (version: string, plugin = false) =>
    configureDsh(box, { url: server.url, version, plugin })

  function folderFor(task: string) {
    for (const name of ['a', 'b', 'c'])
      box.write(`${task}/${name}.txt`, `content of ${name}, which mentions call_0`)
    const long = 'A line that makes the result long enough to prune.\n'.repeat(400)
    return dirname(box.write(`${task}/long.txt`, long))
  }

  return {
    box,
    tasks,
    configure,
    close: server.close,
    contents: () => storedFiles(box).map((file) => readFileSync(file)),
    storedText: (task: string) =>
      storedFiles(box)
        .filter((file) => file.includes(task))
        .map((file) => decompress(readFileSync(file)))
        .join(),

    async perform(version: string, names: string[]) {
      configure(version)
      for (const task of names) {
        const args = [dshEntry(stockDsh(version)), '--profile', 'headless', task]
        const env = task === 'task-code' ? { DSH_TOOLS_MODE: codeModeOf(version) } : {}
        const cwd = folderFor(task)
        const running = box.start(program('node'), args, { env, cwd })
        if (task === 'task-killed')
          await waitFor('its command', () => existsSync(join(cwd, 'started'))).finally(running.stop)
        else {
          const { stdout, stderr } = await running.finished
          expect(stdout + stderr).toContain(`Finished ${task}`)
        }
      }
    },

    async inWebUi(install: string, use) {
      const ui = await openDshWeb(box, install)
      try {
        const more = ui.page.getByRole('button', { name: /^Show \d+ more/ })
        await ui.page.addLocatorHandler(more, () => more.click())
        // On a busy machine DSH 0.2.1's page sometimes goes blank as it starts.
        const tree = ui.page.getByRole('tree', { name: 'Sessions' })
        await waitFor('the sidebar', () =>
          tree.hover({ timeout: 15_000 }).then(
            () => true,
            () => ui.reload().then(() => false),
          ),
        )
        await use(ui)
      } catch (error) {
        throw new Error(`${error.message}\nThe page shows:\n${await ui.text()}`, { cause: error })
      } finally {
        await ui.close()
      }
    },

    /** Opens a conversation and takes a further turn. The server must get each call with its own ID and result. */
    async expectToGoOn(ui, task: string) {
      await ui.openConversation(task)
      await ui.waitForText(`Finished ${task}`)
      tasks[task].push(read('c.txt'), say(`Continued ${task}.`))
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
    },
  }
}

/** Checks that repairs changed every ID field and nothing else. Returns the repaired text. */
export function repairedText(conversations) {
  const texts = conversations.map(({ file, backup }) => {
    const text = decompress(readFileSync(file))
    expect(text.replace(/tg[0-9a-z]{8}_(call00000)?/g, '')).toBe(decompress(readFileSync(backup)))
    return text
  })
  const missed = [...texts.join().matchAll(/["-]call_[01]|(id|Id)":""|mentions tg/g)]
  expect(missed.map(({ input, index }) => input.slice(index - 150, index + 50))).toEqual([])
  return texts.join()
}
