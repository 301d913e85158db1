/** The calls that stand in for a small model's. */
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { respaced } from '../../../plugin/budget/guide/spacing.ts'
import { calling, sse } from '../../reply/guarded.ts'
import { insisting, project, read } from './project.ts'

const TASK = 'In src/config.js, change the port.'
const callOf = (name, input) => [`${name} ${JSON.stringify(input)}`]

test('an edit of an unread file becomes a read, once, and the next request asks for the edit', async () => {
  const edit = { path: 'src/config.js', old_string: '3000', new_string: '81' }
  const { ask, lastWords } = project([sse([calling('edit', edit)])])
  expect((await ask(TASK)).calls).toEqual(callOf('read', { path: edit.path }))
  expect((await ask(TASK, ...read(edit.path))).calls).toEqual(callOf('edit', edit))
  expect(lastWords().match(/call edit/g)).toHaveLength(1)
  const { calls } = await insisting(TASK, 'edit', edit, [], { window: 8192 })
  expect(calls).toEqual(callOf('edit', edit))
})

test.each([
  ['Make a list.', 'todo.txt', 'read'],
  ['Make a list.', 'new.txt', 'write'],
  ['Overwrite the list.', 'todo.txt', 'write'],
])('after "%s", a write of the unread %s is a %s', async (task, path, tool) => {
  const { calls } = await insisting(task, 'write', { path, content: 'milk' })
  expect(calls).toEqual([expect.stringMatching(`^${tool} {"path":"${path}"`)])
})

test.each([
  ['/home/user/src/config.js', 'src/config.js'],
  ['/CONFIG.js', 'src/config.js'],
  ['lib/config.js', 'lib/config.js'],
  ['/srv/other.js', '/srv/other.js'],
])('a read of %s reads %s', async (path, meant) => {
  expect((await insisting(TASK, 'read', { path })).calls).toEqual(callOf('read', { path: meant }))
})

test.each([
  ['Create a.txt.', 'a.txt'],
  ['Create a.txt in /opt/notes.', '/opt/notes/a.txt'],
])('after "%s", a write outside the project goes to %s', async (task, path) => {
  const { calls } = await insisting(task, 'write', { path: '/opt/notes/a.txt', content: 'x' })
  expect(calls).toEqual(callOf('write', { path, content: 'x' }))
})

test('a glimpse of a file becomes a whole read, unless the user asked for its start', async () => {
  const glimpse = { path: 'todo.txt', limit: 1 }
  const passed = async (task) => (await insisting(task, 'read', glimpse)).calls
  expect(await passed('What is left to do?')).toEqual(callOf('read', { path: 'todo.txt' }))
  expect(await passed('Show the first line.')).toEqual(callOf('read', glimpse))
})

test('a command with no caption is its own caption', async () => {
  const { calls } = await insisting('Go.', 'bash', { command: 'ls' })
  expect(calls).toEqual(callOf('bash', { command: 'ls', description: 'ls' }))
})

test("an edit whose lines were run together gets the file's own spacing", async () => {
  const path = 'app/limits.py'
  const [old_string, new_string] = ['min', 'max'].map(
    (name) => `1: def warmest(readings): return ${name}(readings)`,
  )
  const { calls } = await insisting('Fix it.', 'edit', { path, old_string, new_string }, read(path))
  expect(calls).toEqual(
    callOf('edit', {
      path,
      old_string: 'def warmest(readings):\n    return min(readings)',
      new_string: 'def warmest(readings):\n    return max(readings)',
    }),
  )
})

test("a respaced edit says what the model's said, and keeps the file's lines", () => {
  const marks = fc.array(fc.constantFrom('a', 'bb', 'c1', '(', ')', '+', '.', '\\'), {
    maxLength: 9,
  })
  const gaps = fc.infiniteStream(fc.constantFrom(' ', '\n', '\n  ', '  '))
  const squeezed = (text) => text.match(/\w+|\S/g)
  let mended = 0
  const property = fc.property(marks, marks, marks, marks, gaps, (start, old, added, end, gap) => {
    const [from, to] = [old, added].map((middle) => [...start, ...middle, ...end])
    const file = from.map((mark) => mark + gap.next().value).join('')
    const edit = respaced({ from: from.join(' '), to: to.join(' ') }, file)
    if (!edit) return
    mended++
    expect(file).toContain(edit.from)
    expect(squeezed(edit.to)).toEqual(to)
    expect(edit.to.split('\n')).toHaveLength(edit.from.split('\n').length)
  })
  fc.assert(property, { seed: 15, numRuns: 500 })
  expect(mended).toBeGreaterThan(20)
})

test.each([
  ['move_file', 'todo.txt', 'later.txt', 'mv -n todo.txt later.txt'],
  ['move_file', 'draft.md', '/home/me/docs', 'mv -n draft.md docs/'],
  ['copy_file', './draft.md', 'docs/草稿.md', 'cp -n draft.md docs/草稿.md'],
])('%s from %s to %s runs "%s"', async (tool, source, destination, command) => {
  const expected = callOf('bash', { command, description: command })
  for (const settings of [{}, { mendCalls: false, askAgain: false }]) {
    const input = { source, destination }
    expect((await insisting('Tidy docs.', tool, input, [], { settings })).calls).toEqual(expected)
  }
})

test.each([
  ['draft.md', 'todo.txt', 'never overwrites'],
  ['todo.txt', 'docs', 'never overwrites'],
  ['missing.md', 'a.md', 'a file that exists'],
  ['draft.md', '../a.md', 'plain paths'],
  ['draft.md', '/opt/a.md', 'plain paths'],
  ['draft.md', 'a.md; rm todo.txt', 'plain paths'],
  ['draft.md', '-t', 'plain paths'],
  ['draft.md', undefined, 'destination'],
])('a move from %s to %s never reaches the host', async (source, destination, cause) => {
  const { calls, error } = await insisting('Tidy up.', 'move_file', { source, destination })
  expect(calls).toEqual([])
  expect(error).toContain(cause)
})
