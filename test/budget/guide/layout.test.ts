/** What a small window shows a small model. */
import { expect, test } from 'vitest'
import { calling, sse } from '../../reply/guarded.ts'
import { called, said, user } from '../requests.ts'
import { DONE, insisting, project, read } from './project.ts'

async function wordsFor(task, ...later) {
  const { ask, lastWords } = project([DONE])
  await ask(task, ...later)
  return lastWords()
}

test('offers the everyday tools first, and has the rules in the system message', async () => {
  const { ask, sent } = project([DONE])
  await ask('Hello.')
  const [{ messages, tools }] = sent
  expect(tools.map((each) => each.function.name).join(' ')).toBe(
    'bash read grep write edit skill move_file copy_file more_tools',
  )
  expect(messages.slice(1)).toEqual([user('Hello.')])
  expect(messages[0].content).toMatch(/working directory.*Run the tests.*To see a file, call read/s)
})

test.each([
  ['How many? Run ./bin/count.sh to find out.', 'bash with {"command": "./bin/count.sh"}'],
  ['Please run `make -j2 all`.', 'bash with {"command": "make -j2 all"}'],
  ['运行 node a/b.js，告诉我结果。', 'bash with {"command": "node a/b.js"}'],
  ['Create a file named .env with A=1', 'write with path ".env"'],
  ['What port is in src/config.js?', 'To see src/config.js, call read'],
  [
    'Rename todo.txt to later.txt.',
    'move_file with {"source": "todo.txt", "destination": "later.txt"}',
  ],
  [
    '把 draft.md 复制到 docs',
    'copy_file with {"source": "draft.md", "destination": "docs/draft.md"}',
  ],
  ['Move the port from src/config.js to draft.md.', 'To see src/config.js'],
  ['Where is applyCoupon defined?', 'grep with {"pattern": "applyCoupon"}'],
  ['Clear the cache.', 'skill with {"name": "clear-cache"}'],
  ['Run the tests.', 'never with npm. To run it, call bash with {"command": "./check.sh"}'],
])('"%s" gets a pointer, and stays whole', async (task, pointer) => {
  const words = await wordsFor(task)
  expect(words).toContain(pointer)
  expect(words).toContain(task)
})

test.each([
  'Never run ./wipe.sh.',
  'Never move todo.txt to docs.',
  'How do I run ./wipe.sh?',
  'Run ./wipe.sh --dry-run first.',
  'Fix the bug. Run ./wipe.sh.',
  'Run ./wipe.sh, but only if the disk is full.',
  'Create a function in missing.js.',
  'What is in missing.txt?',
  'Which port does HTTPS use?',
  `Run ./wipe.sh. ${'But hear me out first. '.repeat(20)}`,
])('"%s" gets no pointer', async (task) => {
  expect(await wordsFor(task)).toBe(task)
})

test.each([
  'Deploy the site.',
  'Skip the tests.',
  'The tests failed.',
  '停止测试',
  "Don't run the tests.",
  'How do I run the tests?',
])('after "%s" the rule is quoted, and its command is not offered', async (task) => {
  const words = await wordsFor(task)
  expect(words).toContain('Project rule: ')
  expect(words).not.toContain('call bash')
})

test('a pointer is for the first step of each turn, and only in a small window', async () => {
  const ran = called('bash', { command: './check.sh' }, '4 passed')
  expect(await wordsFor('Run the tests.', ...ran)).toBe('4 passed')
  expect(await wordsFor('Hi.', said('Hello.'), user('Run the tests.'))).toContain('./check.sh')
  const { ask, lastWords } = project([DONE], { window: 8192 })
  await ask('Run the tests.')
  expect(lastWords()).toBe('Run the tests.')
})

test('advice follows the read of a file that is to change, and of no other', async () => {
  const task = 'In src/config.js, change the port.'
  expect(await wordsFor(task, ...read('src/config.js'))).toContain(
    `${task}]\n[To change it, call edit with path, old_string, new_string.]`,
  )
  expect(await wordsFor(task, ...read('todo.txt'))).not.toContain('call edit')
  expect(await wordsFor('Explain src/config.js.', ...read('src/config.js'))).not.toContain('edit')
})

test("advice follows a failure, and never the user's refusal", async () => {
  const failed = (text) => wordsFor('Fix it.', ...called('edit', { path: 'a' }, text))
  expect(await failed('Error: old_string was not found')).toContain('copied exactly')
  expect(await failed('Error: the user rejected this')).toBe('Error: the user rejected this')
})

test('a long log is cut to its ends and the lines that matter, and not filled up', async () => {
  const lines = Array.from({ length: 900 }, (_, n) => `compiled unit_${n} in ${n % 70} ms`)
  const log = lines
    .toSpliced(400, 0, 'ERROR: a missing import', '  at cart.js')
    .with(700, 'The cache is cold.')
    .join('\n')
  const words = await wordsFor('Build it.', ...called('bash', { command: 'make' }, log))
  expect(words).toMatch(/^compiled unit_0 .*ERROR: a missing import\n {2}at cart.js.*unit_899 /s)
  expect(words).toContain('The cache is cold.')
  expect(words.split('\n').length).toBeLessThan(20)
})

test('a move is said to have worked only if it printed nothing', async () => {
  const after = (text) => wordsFor('Tidy up.', ...called('bash', { command: 'mv -n a b/' }, text))
  expect(await after('(no output)')).toContain('That worked')
  expect(await after("mv: cannot move 'a' to 'b/'")).not.toContain('That worked')
})

test('a request for a tool that does not exist never reaches the host', async () => {
  const { ask, sent, lastWords } = project([sse([calling('more_tools', { name: 'npm' })]), DONE])
  expect(await ask('Go.')).toMatchObject({ calls: [], text: 'Done.' })
  expect(lastWords()).toContain('to run one, call bash')
  expect(JSON.stringify(sent[1].response_format)).not.toContain('more_tools')
})

test('optional arguments that say nothing, and that DSH refuses, are dropped', async () => {
  const write = { path: 'a', content: 'b', justification: 'Needed.' }
  const escalated = { ...write, sandbox_permissions: 'workspace-write' }
  const passed = async (name, input) =>
    (await insisting('Go.', name, input, [], { window: 65_536 })).calls
  expect(await passed('read', { path: 'a', offset: 0 })).toEqual(['read {"path":"a"}'])
  expect(await passed('write', write)).toEqual(['write {"path":"a","content":"b"}'])
  expect(await passed('write', escalated)).toEqual([`write ${JSON.stringify(escalated)}`])
})
