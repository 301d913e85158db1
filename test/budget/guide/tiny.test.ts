/** The further help, and the stricter checks, for a model of under a billion parameters. */
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { parametersIn } from '../../../plugin/servers/model-size.ts'
import { calling, sse } from '../../reply/guarded.ts'
import { called, prose, said, user } from '../requests.ts'
import { DONE, project, read } from './project.ts'

const CONFIG = 'src/config.js'
const SET_PORT = `Set the port to 81 in ${CONFIG}.`
const PLANNED = { path: CONFIG, old_string: '3000', new_string: '81' }
const files = {
  'vendor/a.ini': 'port = 1\n',
  'index.txt': 'See draft.md\n',
  'key.txt': 'See .env\n',
  '.env': 'A=1\n',
}

const tiny = (responses = [DONE], options = {}) =>
  project(responses, { model: 'coder:0.5b', files, ...options })
const callOf = (name, input) => [`${name} ${JSON.stringify(input)}`]
const shell = (command) => ['bash', { command, description: command }]

test.each([
  ['352.38M', 352.38e6],
  ['qwen3:0.6b', 0.6e9],
  ['Qwen3-30B-A3B-Q4_K_M.gguf', 30e9],
  ['internlm-chat-1m', undefined],
  ['minimax-m2', undefined],
])('%s has %s parameters', (text, count) => {
  expect(parametersIn(text)).toBe(count)
})

test.each([
  [`What port is in ${CONFIG}?`, callOf('read', { path: CONFIG })],
  [SET_PORT, callOf('read', { path: CONFIG })],
  ['Where is apply-coupon used?', callOf('grep', { pattern: 'apply-coupon' })],
  ['Clear the cache.', callOf('skill', { name: 'clear-cache' })],
])('"%s" starts with a look, for which the model is not asked', async (task, calls) => {
  const { ask, sent } = tiny()
  expect((await ask(task)).calls).toEqual(calls)
  expect(sent).toEqual([])
})

test.each([
  [`Do not read ${CONFIG}.`, {}],
  ['What is in vendor/a.ini?', {}],
  ['What is in /etc/passwd?', {}],
  ['Run the tests.', {}],
  ['Rename todo.txt to later.txt.', {}],
  [SET_PORT, { model: 'coder:1.5b' }],
  [SET_PORT, { window: 8192 }],
  [SET_PORT, { settings: { mendCalls: false } }],
])('after "%s" with %j, the model\'s answer stands', async (task, options) => {
  expect(await tiny([DONE], options).ask(task)).toMatchObject({ calls: [], text: 'Done.' })
})

test('a look is made once, and leads on to a file that is no secret', async () => {
  const after = async (path, text) =>
    (await tiny().ask(`Which file does ${path} name?`, ...called('read', { path }, text))).calls
  expect(await after('index.txt', files['index.txt'])).toEqual(callOf('read', { path: 'draft.md' }))
  expect(await after('key.txt', files['key.txt'])).toEqual([])
  expect(await after('index.txt', 'Error: the user rejected this')).toEqual([])
})

test("a file's text is quoted only once the host has read it", async () => {
  const { ask, sent } = tiny()
  await ask(SET_PORT, ...called('read', { path: CONFIG }, 'Error: permission denied'))
  expect(JSON.stringify(sent)).not.toContain('3000')
  await ask(SET_PORT, ...read(CONFIG))
  expect(sent[1].messages.at(-1)).toEqual(
    user(`Call edit with {"path": "${CONFIG}", "old_string": "3000", "new_string": "81"}.`),
  )
})

test.each([
  ['a wrong edit', sse([calling('edit', { ...PLANNED, old_string: 'retries' })])],
  ['a write', sse([calling('write', { path: 'config', content: '81' })])],
  ['a call that the server dropped', sse([], 'stop', { completion_tokens: 40 })],
])('%s becomes the edit that the user spelled out', async (_name, reply) => {
  const { calls } = await tiny([reply]).ask(SET_PORT, ...read(CONFIG))
  expect(calls).toEqual(callOf('edit', PLANNED))
})

test('a move makes its folder, is not undone, and ends the turn with what was done', async () => {
  const task = 'Move todo.txt into the old folder.'
  const { ask, sent, folder } = tiny([sse([calling('move_file', { source: 'todo.txt' })])])
  const [name, input] = shell('mkdir -p old && mv -n todo.txt old/todo.txt')
  expect((await ask(task)).calls).toEqual(callOf(name, input))

  const renamed = called(...shell('mv -n todo.txt later.txt'), '(no output)')
  expect((await ask('Rename todo.txt to later.txt.', ...renamed)).text).not.toContain('Moved')
  renameSync(join(folder, 'todo.txt'), join(folder, 'later.txt'))
  const asked = sent.length
  const { text } = await ask('Rename todo.txt to later.txt.', ...renamed)
  expect(text).toBe('toolcall-guard: Moved todo.txt to later.txt.')
  expect(sent).toHaveLength(asked)
})

test.each([
  `${SET_PORT} Commit it.`,
  `${SET_PORT} What else is there?`,
  `${SET_PORT} Then add a test.`,
])('the model ends the turn after "%s"', async (task) => {
  const { text } = await tiny().ask(task, ...read(CONFIG), ...called('edit', PLANNED, 'Edited.'))
  expect(text).toBe('Done.')
})

test.each([
  [`Fix the bug in ${CONFIG}.`, ['edit', PLANNED], 'Give the old text and the new'],
  [`What port is in ${CONFIG}?`, ['edit', PLANNED], 'only asked a question'],
  ['Tidy up.', ['edit', PLANNED], 'did not name'],
  [
    'Set the port to 2 in vendor/a.ini.',
    ['edit', { ...PLANNED, path: 'vendor/a.ini' }],
    'project rule',
  ],
  ['Tidy up.', shell('rm todo.txt'), 'Give the paths'],
  ['Remove the logo item from todo.txt.', shell('rm todo.txt'), 'Give the paths'],
  ['Tidy up.', shell('sed -i s/a/b/ todo.txt'), 'Give the paths'],
  ['Tidy up.', ['move_file', { source: 'todo.txt', destination: 'b.txt' }], 'Give the paths'],
])('after "%s", %j ends the turn at once', async (task, [name, input], cause) => {
  const { ask, sent } = tiny([sse([calling(name, input)])])
  const seen = [CONFIG, 'vendor/a.ini', 'todo.txt'].flatMap((path) =>
    called('read', { path }, 'Error: no'),
  )
  const { calls, error } = await ask(task, ...seen, ...seen)
  expect(calls).toEqual([])
  expect(error).toContain(cause)
  expect(sent).toHaveLength(1)
})

test.each([
  ['Delete todo.txt.', shell('rm todo.txt')],
  ['Try `rm -r out`, if you like.', shell('rm -r out')],
  ['Tidy up.', shell('ls 2>/dev/null')],
  ['Start a diary.', ['write', { path: 'diary.txt', content: 'Monday' }]],
  ['Overwrite todo.txt with a poem.', ['write', { path: 'todo.txt', content: 'Roses' }]],
  [
    `Add a comment to ${CONFIG}.`,
    ['edit', { path: CONFIG, old_string: '= 2', new_string: '= 2\n// Ends.' }],
  ],
])('after "%s", %j runs', async (task, [name, input]) => {
  const earlier = [...read(CONFIG), ...read('todo.txt'), said('Read.'), user(task)]
  const { calls } = await tiny([sse([calling(name, input)])]).ask('Look around.', ...earlier)
  expect(calls).toEqual(callOf(name, input))
})

test('of a log that would fit, only the line that stands out is shown', async () => {
  const log = Array.from({ length: 150 }, (_, n) => `probe ${n}: ${n === 70 ? 'SILENT' : 'ok'}`)
  const { ask, lastWords } = tiny()
  await ask('Which one is bad?', ...called('bash', { command: 'make' }, log.join('\n')))
  expect(lastWords().match(/^probe.*/gm)).toEqual(['probe 70: SILENT'])
})

test.each(['a ', '"a" to ', 'x.y/', '把字.a', 'line: with the ', './a.sh -a '])(
  'a message of nothing but %j reaches the model',
  async (piece) => {
    const task = `Add to todo.txt ${piece.repeat(140)}`.slice(0, 300)
    expect((await tiny().ask(task, ...read('todo.txt'))).text).toBe('Done.')
  },
)

test('a file is left out once its edit is worked out, and the edit runs', async () => {
  const text = `${prose(40).replaceAll('. ', '.\n')}\nport = 1\n${prose(40)}\n`
  const edit = { path: 'long.txt', old_string: '1', new_string: '2' }
  const { ask, sent } = tiny([sse([calling('edit', edit)])], { files: { 'long.txt': text } })
  const { calls } = await ask(
    'Set the port to 2 in long.txt',
    ...called('read', { path: 'long.txt' }, text),
  )
  expect(calls).toEqual(callOf('edit', edit))
  expect(sent[0].messages.at(-2).content.length).toBeLessThan(text.length / 3)
})

test('an edit is not asked for once the copy that was to come first has failed', async () => {
  const { ask, sent } = tiny()
  const task = `Copy ${CONFIG} to old.js, then set the port to 81 in the original.`
  const copy = called(...shell(`cp -n ${CONFIG} old.js`), 'cp: no space left')
  await ask(task, ...read(CONFIG), ...copy)
  expect(JSON.stringify(sent)).not.toContain('Call edit')
})

test('an edit that is not spelled out ends with how to spell it out', async () => {
  const { ask, sent } = tiny()
  const { text } = await ask(`Fix the bug in ${CONFIG}.`, ...read(CONFIG))
  expect(text).toMatch(/^toolcall-guard: Nothing was changed\..*Give the old text and the new/)
  expect(sent).toEqual([])
  expect((await ask(`What should I fix in ${CONFIG}?`, ...read(CONFIG))).text).toBe('Done.')
})

test('only the everyday tools are offered, and any other that the user names', async () => {
  const { ask, sent } = tiny()
  await ask('Hello.')
  await ask('Use mcp_3.')
  const [plain, named] = sent.map(({ tools }) => tools.map((each) => each.function.name))
  expect(plain.join(' ')).toBe('bash read grep write edit skill move_file copy_file')
  expect(named).toContain('mcp_3')
})
