/** Calls that would spoil a file, from a model that insists on them, and the sound calls that look like them. */
import { expect, test } from 'vitest'
import { calling, sse } from '../../reply/guarded.ts'
import { called, said, user } from '../requests.ts'
import { FILES, insisting, project, read } from './project.ts'

const CONFIG = 'src/config.js'
const write = (path, content) => ['write', { path, content }]
const edit = (path, old_string, new_string) => ['edit', { path, old_string, new_string }]
const shell = (command) => ['bash', { command, description: 'Writes.' }]

const afterRead = (task, [name, input], options?) =>
  insisting(task, name, input, input.path in FILES ? read(input.path) : [], options)

test.each([
  ['Set the port to 80.', write(CONFIG, 'port = 80'), 'wipe out'],
  ['List reset.css as an item.', write('todo.txt', 'reset.css'), 'wipe out'],
  ['Replace 3000 with 80.', write(CONFIG, '80'), 'wipe out'],
  ['Remove the logo item.', write('todo.txt', ''), 'wipe out'],
  ['Append a line.', write('todo.txt', 'fix the cart\nand a much longer new line'), 'wipe out'],
  ['在末尾加一行 milk', edit('todo.txt', 'update the logo', 'milk'), 'wipe out'],
  ['We need milk.', edit('todo.txt', FILES['todo.txt'], 'milk'), 'wipe out'],
  ['The logo item should say icon.', edit('todo.txt', 'fix', 'logo'), 'does not name'],
  ['Make retries five.', edit(CONFIG, 'port = 3000', 'const five'), 'does not name'],
  ['Turn retries from 2 into 5.', edit(CONFIG, 'retries', '5'), 'does not name'],
  ['Make the port 80.', edit(CONFIG, '=', 'port = 80'), 'repeats what stands'],
  ['Note that we need milk.', shell('echo "milk" > todo.txt'), 'wipe out'],
  ['Rename todo.txt to a.txt.', edit('todo.txt', 'cart', 'a'), 'not to change its text'],
  ['Set retries to 5.', edit(CONFIG, 'port = 3000', 'retries = 5'), 'does not name'],
  [
    'Set retries to 5.',
    edit(CONFIG, FILES[CONFIG], 'export const port = 5\nexport const retries = 5\n'),
    'does not name',
  ],
  ['Set the port to 80.', edit(CONFIG, 'const port', 'const port = 80'), 'repeats what stands'],
  [
    'Fix it.',
    edit('app/limits.py', 'return min(readings)', 'def warmest(readings): return max(readings)'),
    'repeats what stands',
  ],
])('after "%s", %j does not run', async (task, call, cause) => {
  const { calls, error } = await afterRead(task, call)
  expect(calls).toEqual([])
  expect(error).toContain(cause)
  expect(error).toContain('tell the model to overwrite the file')
})

test.each([
  ['Set the port to 80.', write(CONFIG, FILES[CONFIG].replace('3000', '80'))],
  ['Set the port to 80.', edit(CONFIG, '3000', '80')],
  ['Rewrite the list.', write('todo.txt', 'milk')],
  ['清空 todo.txt', write('todo.txt', '')],
  ['Remove the cart item.', write('todo.txt', 'update the logo\n')],
  ['Put it in French.', write('todo.txt', 'réparer le panier\nmettre le logo à jour\n')],
  ['Append a line.', write('todo.txt', `${FILES['todo.txt']}milk\n`)],
  ['Append a line.', shell('echo milk >> todo.txt')],
  ['Add a check.', edit('app/limits.py', 'return min(readings)', 'raise ValueError()')],
  ['Rename todo.txt to a.txt and fix its typo.', edit('todo.txt', 'cart', 'card')],
  ["Rename todo.txt's first item.", edit('todo.txt', 'cart', 'card')],
  ['todo.txt says cart. Rename it to card.', edit('todo.txt', 'cart', 'card')],
  ['从 todo.txt 移除 cart', edit('todo.txt', ' cart', '')],
  ['Rename retries to tries.', edit(CONFIG, 'retries', 'tries')],
  ['Make the first item say "go to the bank".', edit('todo.txt', 'cart', 'bank in the town')],
  ['Use retries as the port.', edit(CONFIG, 'port = 3000', 'port = retries')],
])('after "%s", %j runs as it came', async (task, call) => {
  expect((await afterRead(task, call)).calls).toEqual([`${call[0]} ${JSON.stringify(call[1])}`])
})

test('a wipe runs once the user allows it, in a file that the model made, or with the checks off', async () => {
  const wipe = write('todo.txt', 'milk')
  const allowed = [...read('todo.txt'), said('It was stopped.'), user('Overwrite the file.')]
  const made = called('write', { path: 'todo.txt', content: FILES['todo.txt'] }, 'Created.')
  const results = [
    await insisting('We need milk.', ...wipe, allowed),
    await insisting('We need milk.', ...wipe, made),
    await afterRead('We need milk.', wipe, { settings: { mendCalls: false } }),
    await afterRead('We need milk.', wipe, { window: 8192 }),
  ]
  expect(results.map(({ calls }) => calls.length)).toEqual([1, 1, 1, 1])
})

test('a pointer that the model copies never reaches a file', async () => {
  const copying = ({ messages }) =>
    new Response(sse([calling('write', { path: 'a.txt', content: messages.at(-1).content })]))
  const { calls, error } = await project([copying]).ask('Create a.txt.')
  expect(calls).toEqual([])
  expect(error).toContain('holds a note')
})
