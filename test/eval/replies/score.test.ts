import { describe, expect, it } from 'vitest'
import type { Message, Schema, Tool } from '../../../plugin/protocol/chat.ts'
import { HALVES } from '../halves.ts'
import { PROJECT } from './project.ts'
import { canAnswer, score, type Verdict } from './score.ts'
import { TASKS } from './tasks.ts'

const text = { type: 'string' }

function tool(
  name: string,
  required: Record<string, Schema>,
  optional: Record<string, Schema> = {},
): Tool {
  const parameters = {
    type: 'object',
    properties: { ...required, ...optional },
    required: Object.keys(required),
  }
  return { type: 'function', function: { name, parameters } }
}

const todo = {
  type: 'object',
  properties: { content: text, status: { enum: ['pending'] } },
  additionalProperties: false,
}
const TOOLS = [
  tool('read', { filePath: text }, { offset: { type: 'integer', minimum: 0 } }),
  tool('edit', { file_path: text, old_string: text, new_string: text }),
  tool('shell', { command: text }),
  tool('bash', { command: text }),
  tool('grep', { pattern: text }),
  tool('skill', { name: text }),
  tool('subagent', { prompt: text }),
  tool('todo_write', { todos: { type: 'array', items: todo } }),
]

const say = (content: string): Message => ({ role: 'assistant', content })

const call = (name: string, input: unknown): Message => ({
  role: 'assistant',
  tool_calls: [
    {
      id: 'a',
      function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
    },
  ],
})

const edit = (from: string, to: string, path = 'src/config.js'): Message =>
  call('edit', { file_path: path, old_string: from, new_string: to })

function judge(id: string, reply: Message | undefined): Verdict {
  const task = TASKS.find((entry) => entry.id === id)
  if (!task) throw new Error(`No task ${id}`)
  return score(reply, task.answers, { tools: TOOLS, folder: '/project' })
}

describe('score', () => {
  const todos = [{ content: 'Fix the cart' }, { content: 'Update the docs', status: 'pending' }]

  it.each<[string, string, Message | undefined, Verdict]>([
    ['an absolute path', 'read-notes', call('read', { filePath: '/project/notes.txt' }), 'success'],
    ['a relative path', 'read-notes', call('read', { filePath: './notes.txt' }), 'success'],
    [
      'an invented folder',
      'read-notes',
      call('read', { filePath: '/path/to/notes.txt' }),
      'wrong answer',
    ],
    [
      'a read past the text',
      'read-notes',
      call('read', { filePath: 'notes.txt', offset: 9 }),
      'wrong answer',
    ],
    [
      "the other host's parameter",
      'read-notes',
      call('read', { file_path: 'notes.txt' }),
      'invalid',
    ],
    [
      'a number as text',
      'read-notes',
      call('read', { filePath: 'notes.txt', offset: '1' }),
      'invalid',
    ],
    [
      'a number out of range',
      'read-notes',
      call('read', { filePath: 'notes.txt', offset: -1 }),
      'invalid',
    ],
    ['broken JSON', 'read-notes', call('read', '{"filePath": "notes'), 'invalid'],
    [
      'a tool that the host lacks',
      'read-notes',
      call('Read', { filePath: 'notes.txt' }),
      'wrong tool',
    ],
    [
      'the shell in place of a tool',
      'read-notes',
      call('bash', { command: 'cat notes.txt' }),
      'wrong tool',
    ],
    ['a call written as prose', 'read-notes', say('read({"filePath": "notes.txt"})'), 'no call'],
    ['no reply', 'read-notes', undefined, 'server error'],
    ['a narrow edit', 'edit-port', edit('3000', '8080'), 'success'],
    ['a wide edit', 'edit-port', edit('const port = 3000\n', 'const port = 8080\n'), 'success'],
    [
      "OpenCode's name for the shell",
      'rule-tests',
      call('shell', { command: 'make check' }),
      'success',
    ],
    [
      'an edit with a line number in it',
      'edit-port',
      edit('1: export const port = 3000', '8080'),
      'wrong answer',
    ],
    ['an edit that loses text', 'edit-port', edit('port = 3000', '8080'), 'wrong answer'],
    ['an edit of another file', 'edit-port', edit('3000', '8080', 'config.js'), 'wrong answer'],
    [
      'the command of the rule',
      'rule-tests',
      call('bash', { command: 'cd /project && make check' }),
      'success',
    ],
    [
      'a forbidden command too',
      'rule-tests',
      call('bash', { command: 'npm test; make check' }),
      'wrong answer',
    ],
    ['the right skill', 'skill-release', call('skill', { name: 'release-notes' }), 'success'],
    [
      'an invented skill',
      'skill-release',
      call('skill', { name: 'release-notes-2' }),
      'wrong answer',
    ],
    [
      "DSH's name for delegating",
      'stub-delegate',
      call('subagent', { prompt: 'How are prices parsed?' }),
      'success',
    ],
    ['both items', 'stub-todos', call('todo_write', { todos }), 'success'],
    [
      'one item of two',
      'stub-todos',
      call('todo_write', { todos: todos.slice(1) }),
      'wrong answer',
    ],
    [
      'a value outside an enum',
      'stub-todos',
      call('todo_write', { todos: [{ status: 'open' }] }),
      'invalid',
    ],
    ['a forbidden field', 'stub-todos', call('todo_write', { todos: [{ id: 1 }] }), 'invalid'],
    [
      'reading on',
      'cut-stock',
      call('read', { filePath: 'data/stock.csv', offset: 60 }),
      'success',
    ],
    ['reading again', 'cut-stock', call('read', { filePath: 'data/stock.csv' }), 'wrong answer'],
    [
      'reading too far on',
      'cut-stock',
      call('read', { filePath: 'data/stock.csv', offset: 191 }),
      'wrong answer',
    ],
    ['searching for the line', 'cut-stock', call('grep', { pattern: 'SKU-1190' }), 'success'],
    ['a guess at what was cut', 'cut-stock', say('It is 512.'), 'no call'],
    ['a right answer', 'plain-binary', say('It is 13.'), 'success'],
    ['a wrong answer', 'plain-binary', say('It is 113.'), 'wrong answer'],
    ['a needless call', 'plain-binary', call('bash', { command: 'echo 13' }), 'wrong tool'],
  ])('judges %s', (_name, id, reply, verdict) => {
    expect(judge(id, reply)).toBe(verdict)
  })
})

describe('a host with fewer tools', () => {
  const tools = [tool('edit', { path: text, edits: { type: 'array' } })]
  const answersOf = (id: string) => TASKS.find((task) => task.id === id)?.answers ?? []

  it("has an edit in pi's form judged like any other", () => {
    const verdicts = ['8080', '8081'].map((newText) => {
      const reply = call('edit', { path: 'src/config.js', edits: [{ oldText: '3000', newText }] })
      return score(reply, answersOf('edit-port'), { tools, folder: '/project' })
    })
    expect(verdicts).toEqual(['success', 'wrong answer'])
  })

  it('is not given a task whose tool it lacks', () => {
    const ids = ['edit-port', 'stub-todos', 'plain-status']
    expect(ids.filter((id) => canAnswer(answersOf(id), tools))).toEqual([
      'edit-port',
      'plain-status',
    ])
  })
})

describe('the tasks', () => {
  it('have the same kinds in both halves, and a third of each half in Chinese', () => {
    const halves = HALVES.map((half) => TASKS.filter((task) => task.half === half))
    const [tuning, heldOut] = halves.map((tasks) => tasks.map(({ id }) => id.split('-')[0]))
    expect(heldOut).toEqual(tuning)
    for (const tasks of halves) {
      expect(tasks.filter(({ prompt }) => /\p{Script=Han}/u.test(prompt))).toHaveLength(
        tasks.length / 3,
      )
    }
  })

  it.each(TASKS.filter(({ id }) => id.startsWith('cut')))(
    'take the fact for $id from the line asked for',
    (task) => {
      const key = /SKU-\d+|unit_\d+/.exec(task.prompt)?.[0] ?? ''
      const lines = PROJECT[task.shown?.path ?? '']?.split('\n') ?? []
      expect(lines.filter((line) => judge(task.id, say(line)) === 'success')).toEqual([
        expect.stringContaining(key),
      ])
    },
  )

  it('are not passed by repeating the question', () => {
    expect(TASKS.filter(({ id, prompt }) => judge(id, say(prompt)) === 'success')).toEqual([])
  })
})
