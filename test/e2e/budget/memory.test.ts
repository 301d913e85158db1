/** What real hosts write, and what the budget keeps of it. Sizes are tested elsewhere, so no real server is needed. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { say } from '../../../scripts/demo/scripted-server.ts'
import { DSH } from '../../support/dsh.ts'
import { HOSTS } from '../../support/hosts.ts'
import { OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { configurePi, PI, runPi } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import {
  answer,
  call,
  codingSteps,
  DONE,
  edit,
  plainBed,
  read,
  saying,
  shell,
  stage,
  TASK,
  work,
  write,
} from '../../support/work.ts'

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n))
const rules = (version) =>
  lines(100, (n) => `Rule ${n} of version ${version}: sort each parcel by region.`)

const TODO_TOOLS = new Map([
  [DSH, call('todo_write', { todos: [{ content: 'Switch the readers', status: 'pending' }] })],
  [
    OPENCODE,
    call('todowrite', {
      todos: [{ content: 'Switch the readers', status: 'pending', priority: 'high' }],
    }),
  ],
])

test.each(HOSTS)('$name keeps what matters, and edits no file unseen', async (host) => {
  const todo = TODO_TOOLS.get(host)
  const results = lines(700, (n) =>
    n === 400 ? 'FAIL totals round half up' : `ok ${n} - sorts parcel ${n}`,
  )
  const blind = edit('sum.ts', 'const tax = 19', 'const tax = 21')
  const steps = [
    { ...shell('cat results.txt; exit 1'), files: { 'results.txt': results.join('\n') } },
    read(
      'prices.csv',
      lines(900, (n) => `SKU-${n},widget,${n * 3}`),
    ),
    read('sum.ts', [
      'const total = Math.floor(sum)',
      'const tax = 19',
      ...lines(40, (n) => `const rate${n} = ${n}`),
    ]),
    saying('Found it: the total is rounded down.', edit('sum.ts', 'Math.floor', 'Math.round')),
    ...(todo ? [todo] : []),
    ...codingSteps(9),
    blind,
    blind,
  ]
  const task = `${TASK} What does SKU-612 cost?`
  const { chats, box } = await work(plainBed(8192), host, steps, { task })
  const prompts = chats().map(({ prompt }) => prompt)
  expect(prompts).toHaveLength(steps.length + 1)
  expect(prompts[1]).toMatch(/missing.*FAIL totals round half up.*missing/s)
  expect(prompts[2]).toMatch(/missing.*SKU-612,widget,1836.*missing/s)

  const [before, again] = prompts.slice(-3)
  expect(before).toMatch(
    /FAIL totals round half up.*Found it: the total.*"Math.floor" became "Math.round"/s,
  )
  if (todo) expect(before).toMatch(/to-do list, which still holds:\nSwitch the readers \| pending/)
  expect(before).not.toContain('const tax')
  expect(again).toMatch(/const tax = 19.*could no longer see the text of \S*sum\.ts/s)
  expect(readFileSync(join(box.work, 'sum.ts'), 'utf8')).toMatch(/Math\.round.*tax = 21/s)
})

test.each([DSH, OPENCODE_2])(
  '$name goes on after AGENTS.md is rewritten four times',
  async (host) => {
    const box = createSandbox()
    const steps = [1, 2, 3, 4].flatMap((version) => [
      {
        ...read(`a${version}.ts`, ['one']),
        meanwhile: () => box.write('AGENTS.md', rules(version).join('\n')),
      },
      write(`b${version}.ts`, ['two']),
    ])
    const { chats, stdout } = await work(plainBed(8192), host, [...steps, ...codingSteps(4)], {
      box,
    })
    expect(stdout).toContain(DONE)
    expect(chats().at(-1).prompt).toContain(rules(4).join('\n'))
    expect(chats().at(-1).prompt).not.toMatch(/of version [12]/)
  },
)

test.each(HOSTS)('$name sends what matters of an oversized paste, and says so', async (host) => {
  const log = lines(1500, (n) =>
    n === 800 ? 'FATAL lease lost' : `12:00:${n} worker took job ${n}`,
  )
  const task = `Why did it stop?\n${log.join('\n')}\nAnswer in French.`
  const { chats, stdout, stderr } = await work(plainBed(4096), host, [answer('Le bail.')], { task })
  expect(chats()[0].prompt).toMatch(
    /Why did it stop\?.*missing.*FATAL lease lost.*Answer in French\./s,
  )
  expect(stdout).toContain('Le bail.')
  expect(stderr).toContain('your latest message was cut')
})

test("DSH's report from a background subagent does not count as the user's words", async () => {
  const box = createSandbox()
  const task = `Use the subagent tool. ${lines(40, (n) => `Audit module ${n} for leaks.`).join(' ')}`
  const delegate = call('subagent', {
    description: 'Audit',
    prompt: 'Audit alone.',
    run_in_background: true,
  })
  const bed = plainBed(4096)
  bed.prepare(box)
  let step = 0
  const { url, seen, close } = await bed.serve(({ prompt }) => {
    if (!prompt.includes('Use the subagent tool'))
      return say(`Module 7 leaks.\n${rules(1).concat(rules(2)).join('\n')}`)
    if (prompt.includes('Module 7 leaks.') || step > 30) return say(DONE)
    return (step++ ? shell(`sleep 1; echo ${step}`) : delegate).reply(DSH, box, `call_${step}`)
  })
  const { stderr } = await DSH.configure(box, { url })(task).finally(close)
  expect(seen.at(-1).prompt).toContain(task)
  expect(seen.at(-1).prompt).toMatch(/Module 7 leaks\..*Cut to fit/s)
  expect(stderr).not.toContain('does not see all')
})

test('pi sends as many of four images as fit, and says so', async () => {
  const PIXEL =
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
  const { box, url, close, chats } = await stage(plainBed(4096), PI, [])
  const files = lines(4, (n) => `@${box.write(`${n}.png`, Buffer.from(PIXEL, 'base64'))}`)
  configurePi(box, { url, plugin: true, model: { id: 'tiny', input: ['text', 'image'] } })
  const { stderr } = await runPi(box, ['-p', ...files, 'Compare them.']).finally(close)
  const { content } = chats()[0].request.messages.at(-1)
  expect(content.filter(({ type }) => type === 'image_url')).toHaveLength(1)
  expect(stderr).toContain('3 images had to be left out')
})
