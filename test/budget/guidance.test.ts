/** What a small window does for a small model, through the real guard. */
import { expect, test } from 'vitest'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { calling, guarded, sse } from '../reply/guarded.ts'
import { called, POLICY, RULES, requestOf, tool, user } from './requests.ts'

const TASK = user('In src/config.js, change the port.')
const DONE = sse([{ content: 'Done.' }])

function loose(name) {
  const own = tool(name)
  own.function.parameters.required = []
  return own
}
const TOOLS = [
  ...Array.from({ length: 25 }, (_, n) => tool(`mcp_${n}`)),
  ...['edit', 'write', 'read', 'bash'].map(loose),
]

function at(window, responses) {
  const probe = (url) =>
    url.includes('/props') ? { default_generation_settings: { n_ctx: window } } : {}
  const { ask, sent } = guarded(responses, { probe, profile: dshProfile })
  return { sent, ask: (...messages) => ask(requestOf(messages, TOOLS)) }
}

const lastWords = (sent) => sent.at(-1).messages.at(-1).content
const editing = (path) => sse([calling('edit', { path, old_string: '80', new_string: '81' })])

test('offers the everyday tools first, and has the rules in the system message', async () => {
  const { ask, sent } = at(4096, [DONE])
  await ask(TASK, user(RULES), user(POLICY))
  const [{ messages, tools }] = sent
  expect(tools.map((each) => each.function.name)).toEqual([
    'bash',
    'read',
    'write',
    'edit',
    'more_tools',
  ])
  expect(messages.slice(1)).toEqual([TASK])
  expect(messages[0].content).toMatch(
    /Writes are allowed only in.*Indent with three spaces.*To see a file, call read/s,
  )
})

test('an edit of an unread file becomes a read, once, and the next request asks for the edit', async () => {
  const { ask, sent } = at(4096, [editing('src/config.js')])
  expect((await ask(TASK)).calls).toEqual(['read {"path":"src/config.js"}'])
  const { calls } = await ask(TASK, ...called('read', { path: 'src/config.js' }, '1: port 80'))
  expect(lastWords(sent)).toMatch(/port 80\n\n\[Now call edit.*change the port\.\]$/s)
  expect(calls).toEqual([expect.stringMatching(/^edit /)])
  expect((await at(8192, [editing('src/config.js')]).ask(TASK)).calls).toEqual(calls)
})

test.each([
  ['/home/user/src/config.js', 'src/config.js'],
  ['/src/config.js', 'src/config.js'],
  ['/srv/shop/lib/config.js', '/srv/shop/lib/config.js'],
  ['lib/config.js', 'lib/config.js'],
  ['/etc/hosts', '/etc/hosts'],
])('a read of %s reads %s', async (path, read) => {
  const { calls } = await at(4096, [sse([calling('read', { path })])]).ask(TASK)
  expect(calls).toEqual([`read {"path":"${read}"}`])
})

test("advice follows a failure, and never the user's refusal", async () => {
  const { ask, sent } = at(4096, [DONE])
  await ask(TASK, ...called('edit', { path: 'a' }, 'Error: old_string was not found'))
  expect(lastWords(sent)).toContain('copied exactly')
  await ask(TASK, ...called('edit', { path: 'a' }, 'Error: the user rejected this'))
  expect(lastWords(sent)).toBe('Error: the user rejected this')
})

test('a request for a tool that does not exist never reaches the host', async () => {
  const { ask, sent } = at(4096, [sse([calling('more_tools', { name: 'npm' })]), DONE])
  expect(await ask(TASK)).toMatchObject({ calls: [], text: 'Done.' })
  expect(lastWords(sent)).toContain('to run one, call bash')
  expect(JSON.stringify(sent[1].response_format)).not.toContain('more_tools')
})

test('optional arguments that say nothing, and that DSH refuses, are dropped', async () => {
  const escalated = { path: 'a', justification: 'Needed.', sandbox_permissions: 'workspace-write' }
  const inputs = [
    ['read', { path: 'a', offset: 0 }],
    ['write', { path: 'a', justification: 'Needed.' }],
    ['write', escalated],
  ]
  const { calls } = await at(65_536, [
    sse(inputs.map(([name, input], nth) => calling(name, input, nth))),
  ]).ask(TASK)
  expect(calls).toEqual([
    'read {"path":"a"}',
    'write {"path":"a"}',
    `write ${JSON.stringify(escalated)}`,
  ])
})
