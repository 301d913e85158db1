import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runInNewContext } from 'node:vm'
import { expect, test, vi } from 'vitest'
import { Notices } from '../../../plugin/guard/notices.ts'
import { Board } from '../../../plugin/hosts/dsh/web/board.ts'
import { correctMeter } from '../../../plugin/hosts/dsh/web/meter.ts'
import { packageRoot } from '../../../plugin/package.ts'

const textsIn = (board, session) => board.view(session).notices.map(({ text }) => text)

test('a notice shows in its own conversation, or in all if no page has that one open', () => {
  const board = new Board()
  board.view('a')
  board.post('about a', 'a')
  board.post('about a subagent', 'child')
  board.post('at start-up')
  expect(textsIn(board, 'a')).toEqual(['about a', 'about a subagent', 'at start-up'])
  expect(textsIn(board, 'b')).toEqual(['about a subagent', 'at start-up'])
})

test('only the newest notices are kept', () => {
  const board = new Board()
  for (let count = 1; count <= 1000; count++) board.post(String(count))
  const texts = textsIn(board, 'a')
  expect([texts.length, texts.at(-1)]).toEqual([50, '1000'])
})

test('the real window is stored only during a step, and only for the model of that step', () => {
  const board = new Board()
  const stored = { provider: 'ollama', model: 'tiny', contextWindow: 262_144 }
  const session = { id: 'a', requestContext: () => stored, append: vi.fn() }
  const scope = { on: vi.fn(), effect() {}, llm: {} }
  correctMeter(scope, board, new Notices(expect.unreachable))
  const emit = (type) => scope.on.mock.calls[0][1](session, { type })
  const learn = (model, window) => board.update({ model, report: { window } }, 'a')

  learn('tiny', 1000)
  emit('step/start')
  learn('another', 2000)
  learn('tiny', 4096)
  emit('step/end')
  learn('tiny', 3000)
  expect(session.append.mock.calls).toEqual([
    ['request/context', { ...stored, contextWindow: 4096 }],
  ])
})

test.each([
  ['has no services to inject', {}],
  ['has slots of another shape', { inject: (_names, use) => use({ slots: {} }) }],
])('the browser half only warns in a page that %s', (_name, context) => {
  const [load, warn] = [vi.fn(), vi.fn()]
  const client = readFileSync(join(packageRoot, 'dist/dsh-client.js'), 'utf8')
  runInNewContext(client, { window: { __ModuleLoader__: { load } }, console: { warn } })
  const plugin = load.mock.calls[0][0].factory(() => ({}))
  plugin.apply(context)
  expect([plugin.inject, warn.mock.calls.length]).toEqual([undefined, 1])
})
