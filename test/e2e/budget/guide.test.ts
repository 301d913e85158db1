/** The help for a small model rests on how each real host words its requests. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { HOSTS } from '../../support/hosts.ts'
import { OPENCODE_2 } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { call, plainBed, read, work, write } from '../../support/work.ts'

test.each(HOSTS)('$name moves a file, and keeps the lines of another', async (host) => {
  const move = call('move_file', { source: 'draft.md', destination: 'returns.md' })
  const list = read('todo.txt', ['fix the cart', 'update the logo'])
  const steps = [{ ...move, files: { 'draft.md': '# Returns\n' } }, list, write('todo.txt', ['x'])]
  const task = 'Rename draft.md to returns.md, then note that in todo.txt.'
  const { box, chats } = await work(plainBed(4096), host, steps, { task })
  const textOf = (file) => readFileSync(join(box.work, file), 'utf8')

  expect(chats()[0].prompt).toContain('call move_file with {"source": "draft.md"')
  expect(existsSync(join(box.work, 'draft.md'))).toBe(false)
  expect(textOf('returns.md')).toBe('# Returns\n')
  expect(chats().at(-1).prompt).toContain('would wipe out lines')
  expect(textOf('todo.txt')).toBe(list.files['todo.txt'])
})

test.each([
  { host: OPENCODE_2, task: 'List the worktrees.', aside: 'tools.opencode.worktree_list' },
  { host: OPENCODE_2, task: 'Report a bug in OpenCode.', aside: '- report: ' },
  { host: PI, task: 'How do I write a pi extension?', aside: 'pi-coding-agent/docs' },
])('$host.name tells of itself only when that is wanted', async ({ host, task, aside }) => {
  const promptFor = async (words) =>
    (await work(plainBed(4096), host, [], { task: words })).chats()[0].prompt
  expect(await promptFor('Say hello.')).not.toContain(aside)
  expect(await promptFor(task)).toContain(aside)
})

test("OpenCode 2's Code Mode comes back when the model asks for it", async () => {
  const steps = [call('more_tools', { name: 'execute' })]
  const { request, prompt } = (await work(plainBed(4096), OPENCODE_2, steps)).chats()[1]
  expect(request.tools.map((tool) => tool.function.name)).toContain('execute')
  expect(prompt).toContain('tools.opencode.worktree_list')
})

test.each(HOSTS)('$name makes the edit that the user spells out for a tiny model', async (host) => {
  const files = { 'app.ini': '\uFEFFretries = 80\r\nport = 80\r\n' }
  const steps = [{ ...write('app.ini', ['retries']), files }]
  const options = { task: 'Set retries to 3 in app.ini.', model: 'coder-0.5b' }
  const { box, chats, stdout } = await work(plainBed(4096), host, steps, options)

  expect(readFileSync(join(box.work, 'app.ini'), 'utf8').trim()).toBe('retries = 3\r\nport = 80')
  expect(chats().map(({ prompt }) => prompt)).toEqual([expect.stringContaining('Call edit')])
  expect(stdout).toContain('toolcall-guard: Edited app.ini.')
})
