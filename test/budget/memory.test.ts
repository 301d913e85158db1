import { describe, expect, test } from 'vitest'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { openCodeProfile } from '../../plugin/hosts/opencode/profile.ts'
import { piProfile } from '../../plugin/hosts/pi/profile.ts'
import {
  budgetWith,
  COUNTERS,
  called,
  fitEachStep,
  fitTo,
  numbered,
  prose,
  RULES,
  reads,
  requestOf,
  said,
  shown,
  user,
} from './requests.ts'

const TASK = user('Move the orders to the new schema, as config.json says.')
const last = async (messages, window, profile = dshProfile) =>
  (await fitEachStep(messages, window, budgetWith({}, profile))).at(-1)
const lastText = async (...given) => shown((await last(...given)).request)
const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n')
const testRun = (passing) =>
  `${lines(passing, (n) => (n === Math.floor(passing * 0.6) ? 'FAIL totals round half up\n  expected 3, got 2' : `ok ${n} - sorts parcel ${n} by region`))}\n[exit code: 1]`

describe.each([4096, 8192, 32_768])('at %i, after the output has gone', (window) => {
  const later = reads(24, Math.floor(window / 80))

  test('the plan and the latest to-do list stay, and are not called done', async () => {
    const todo = (status) =>
      called(
        'todo_write',
        {
          todos: [
            { content: 'Copy the rows', status },
            { content: 'Switch readers', status: 'pending' },
          ],
        },
        'Updated todo list',
      )
    const plan = called(
      'exit_plan_mode',
      { plan: '# Plan\n1. Copy\n2. Keep the old table' },
      'Plan approved',
    )
    const text = await lastText(
      [TASK, ...plan, ...todo('in_progress'), ...todo('completed'), ...later],
      window,
    )
    expect(text).toMatch(
      /Plan approved.*2\. Keep the old table.*Copy the rows \| completed\nSwitch readers \| pending/s,
    )
    expect(text).not.toMatch(/in_progress|are done|f0_0/)
  })

  test('a refusal stays a refusal', async () => {
    const refused = called(
      'bash',
      { command: 'rm -r data' },
      'Error: the user rejected tool "bash"',
    )
    const text = await lastText([TASK, ...refused, ...later], window)
    expect(text).toContain('bash rm -r data was REFUSED by the user. Do not try it again.')
    expect(text).not.toContain('Fetch it again')
  })

  test('findings, the last failure and what an edit changed stay', async () => {
    const edit = {
      file_path: 'sum.ts',
      old_string: 'Math.floor(total)',
      new_string: 'Math.ceil(total)',
    }
    const text = await lastText(
      [
        TASK,
        ...called('bash', { command: 'npm test' }, testRun(152)),
        ...called('bash', { command: 'grep -r totl .' }, '[exit code: 1]'),
        ...called('read', { file_path: 'gone.ts' }, 'Error: no such file'),
        ...called('edit', edit, 'Updated.', 'Found it: the total is rounded down.'),
        ...later,
      ],
      window,
    )
    expect(text).toMatch(/npm test failed:.*FAIL totals round half up\n {2}expected 3, got 2/s)
    expect(text).toContain('Found it: the total is rounded down.')
    expect(text).toContain('"Math.floor(total)" became "Math.ceil(total)"')
  })

  test('a failure that was mended goes', async () => {
    const run = (output) => called('bash', { command: 'npm test' }, output)
    const text = await lastText([TASK, ...run(testRun(152)), ...run('all ok'), ...later], window)
    expect(text).not.toContain('expected 3')
  })

  test('a small file that the task names stays', async () => {
    const config = called('read', { file_path: '/srv/shop/config.json' }, numbered(12, 'option'))
    expect(await lastText([TASK, ...config, ...later], window)).toContain(numbered(12, 'option'))
  })
})

test('a finding outlasts three hundred steps of chatter and edits', async () => {
  const work = Array.from({ length: 300 }, (_, n) =>
    called(
      'edit',
      { file_path: `f${n}.ts`, old_string: `a${n}`, new_string: `b${n}` },
      'Updated.',
      `That was file ${n}. Let me go on.`,
    ),
  )
  const finding = called('read', { file_path: 'a.ts' }, 'a', 'The cause is a stale index.')
  expect(await lastText([TASK, ...finding, ...work.flat()], 4096)).toMatch(/stale index.*file 298/s)
})

test("roles still alternate when the host's repeated prompts go", async () => {
  const rounds = Array.from({ length: 30 }, (_, n) => [
    said(`Round ${n}.`),
    user(`<goal_round>\n${prose(20)}`),
  ])
  const { messages } = (await last([TASK, ...rounds.flat()], 4096)).request
  expect(messages.map(({ role }) => role[0]).join('')).toMatch(/^s(ua)+u$/)
})

test('what the model fetches again is kept longer', async () => {
  const schema = called('read', { file_path: 'schema.ts' }, numbered(60, 'column'))
  const once = [TASK, ...schema, ...reads(8)]
  expect(await lastText(once, 8192)).not.toContain('column30')
  expect(await lastText([...once, ...schema, ...reads(8, 60, 't')], 8192)).toContain('column30')
})

describe('a cut', () => {
  const cut = async (task, name, input, output) =>
    (await last([user(task), ...called(name, input, output)], 4096)).request.messages.at(-1).content

  test('keeps a failure with its context, and marks every gap', async () => {
    const text = await cut('Run the tests.', 'bash', { command: 'npm test' }, testRun(2000))
    expect(text).toMatch(
      /^ok 0 .*missing.*ok 1199 [^\n]*\nFAIL totals round half up\n {2}expected 3, got 2\n.*missing.*\[exit code: 1\]$/s,
    )
    const gaps = [...text.matchAll(/lines (\d+)-(\d+)/g)]
    const missing = gaps.reduce((total, [, from, to]) => total + (to - from + 1), 0)
    expect(text.split('\n').length - gaps.length + missing).toBe(2002)
  })

  test('keeps the one fatal line among hundreds of like errors', async () => {
    const log = lines(3000, (n) =>
      n === 1700 ? 'FATAL disk is full' : `ERROR retry ${n} of job ${n % 7}`,
    )
    expect(await cut('Why did it stop?', 'bash', { command: 'cat log' }, log)).toContain(
      'FATAL disk is full',
    )
  })

  test.each([
    ['What does SKU-1437 cost?', 'SKU-1437,widget,1437'],
    ['How much is the lantern?', 'SKU-900,lantern,900'],
    ['灯笼多少钱？', 'SKU-1100,红灯笼,1100'],
  ])('keeps the row that the user asked about: %s', async (task, row) => {
    const table = lines(
      2000,
      (n) => `${n + 1}: SKU-${n},${{ 900: 'lantern', 1100: '红灯笼' }[n] ?? 'widget'},${n}`,
    )
    expect(await cut(task, 'read', { file_path: 'prices.csv' }, table)).toContain(row)
  })

  test('finds a name inside one long line', async () => {
    const json = JSON.stringify(
      Array.from({ length: 3000 }, (_, n) => ({ id: `u${n}`, age: n % 90 })),
    )
    expect(await cut('How old is u1777?', 'bash', { command: 'cat users' }, json)).toContain(
      '{"id":"u1777","age":67}',
    )
  })
})

describe("the user's words", () => {
  const log = (count) => lines(count, (n) => `12:00:${n} worker ${n % 9} took job ${n}`)

  test.each([8192, 32_768])('a short early rule outlasts a later paste at %i', async (window) => {
    const turns = Array.from({ length: 19 }, (_, n) => [
      user(
        { 1: 'Never touch the vendor folder.', 14: `Here is the log:\n${log(window / 20)}` }[n] ??
          `Do part ${n}.`,
      ),
      ...reads(2, window / 100, `t${n}.`),
      said(`Part ${n} is done.`),
    ])
    const fits = await fitEachStep(turns.flat(), window)
    for (const { request } of fits.slice(3))
      expect(shown(request)).toContain('Never touch the vendor folder.')
    for (const n of [0, 2, 9, 18]) expect(shown(fits.at(-1).request)).toContain(`Do part ${n}.`)
  })

  test('a paste that is too large is cut by relevance, with a notice', async () => {
    const paste = `Why did job 4242 stop?\n${log(3000)}\nERROR lease lost\n${log(5000)}\nAnswer in French.`
    const { request, report } = await last([user('Use tabs.'), said('Yes.'), user(paste)], 4096)
    expect(shown(request)).toMatch(
      /Use tabs\..*Why did job 4242 stop\?.*ERROR lease lost.*took job 4242\n.*Answer in French\.$/s,
    )
    expect(report.lost).toEqual({ messages: 1, paste: true, images: 0 })
  })

  test("the host's piled-up context cuts nothing of theirs, even in a conversation that is met late", async () => {
    const task = `Move the orders. ${prose(60)}`
    const steps = Array.from({ length: 200 }, (_, n) => [
      ...reads(1, 5, `s${n}.`),
      user(`Time sampled while preparing turn 1, step ${n}: ${prose(3)}`),
    ])
    const { request, report } = await fitTo(requestOf([user(task), ...steps.flat()]), 4096)
    expect(shown(request)).toContain(task)
    expect(report.lost).toBeUndefined()
  })

  test('instructions that cannot fit are refused, not cut', async () => {
    const { request, report } = await last([TASK, user(RULES.replace('Indent', prose(600)))], 4096)
    expect([request, report.outcome, report.lost]).toEqual([undefined, 'refused', undefined])
  })

  test('as many images stay as fit, and none is sent if not even one does', async () => {
    const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }
    const request = requestOf([user([{ type: 'text', text: 'Compare.' }, ...Array(4).fill(image)])])
    const { request: sent, report } = await fitTo(request, 4096)
    expect(sent.messages[1].content.map(({ type }) => type)).toEqual([
      'text',
      'image_url',
      'text',
      'text',
      'text',
    ])
    expect(report.lost).toEqual({ messages: 0, paste: false, images: 3 })
    expect((await fitTo(request, 4096, { imageTokens: 4000 })).report.outcome).toBe('refused')
  })

  test("subagents' reports do not crowd out the task", async () => {
    const task = `Audit the modules. ${prose(25)} End of task.`
    const reports = Array.from({ length: 8 }, (_, n) => [
      said('Waiting.'),
      user(`Background subagent s${n} reported:\nModule ${n} leaks.\n${prose(90)}`),
    ])
    const { request, report } = await last([user(task), ...reports.flat()], 4096)
    expect(shown(request)).toContain(task)
    expect(shown(request)).toContain('Module 7 leaks.')
    expect(report.lost).toBeUndefined()
  })
})

describe.each(['exact', 'yesOrNo'])('with a server that counts (%s)', (kind) => {
  /** A tokenizer that packs padding and Japanese far tighter than the estimate. */
  const tokens = ({ messages, tools }) => {
    const text = JSON.stringify([messages, tools]).replace(/ {4,}/g, ' ')
    return Math.ceil(text.length / 3)
  }
  const count = async (request) =>
    kind === 'exact' ? tokens(request) : async (bound) => tokens(request) <= bound
  const japanese = '倉庫では荷物を地域ごとに仕分けしています。'.repeat(2600)
  const table = lines(900, (n) => `row${n}`.padEnd(300))

  test.each([japanese, table])(
    'a paste that fits is left alone, whatever its estimate: %#',
    async (paste) => {
      const request = requestOf([TASK, said('Done.'), user(paste)])
      expect((await fitTo(request, 32_768, {}, { count })).report.outcome).toBe('unchanged')
    },
  )

  test('and it stays whole when output has to go', async () => {
    const messages = [
      TASK,
      said('Done.'),
      user(japanese),
      said('Seen.'),
      user('Go on.'),
      ...reads(20),
    ]
    const { request, report } = await fitTo(requestOf(messages), 32_768, {}, { count })
    expect(shown(request)).toContain(japanese)
    expect([report.outcome, report.lost]).toEqual(['fitted', undefined])
  })
})

describe('a changed AGENTS.md', () => {
  const rules = (version) => `Rules v${version}. ${prose(120)}`

  test('leaves one copy in DSH', async () => {
    const copy = (heading, version) =>
      user(`<system-reminder>\n${heading}: AGENTS.md\n\n${rules(version)}\n</system-reminder>`)
    const edits = [2, 3, 4, 5].flatMap((n) => [
      ...reads(1, 60, `e${n}`),
      copy('Updated instructions from', n),
    ])
    const text = await lastText([TASK, copy('Instructions from', 1), ...edits], 8192)
    expect(text).toContain(rules(5))
    expect(text).not.toMatch(/Rules v[123]/)
  })

  test("leaves one copy in OpenCode 2, where it comes with the user's next words", async () => {
    const section = (version) => `Instructions from: /srv/shop/AGENTS.md\n${rules(version)}\n`
    const update = `Go on.\n<system-update>\nThe instructions changed:\n${section(2)}</system-update>`
    const request = requestOf([TASK, said('Done.'), user(update)])
    request.messages[0].content += `\n${section(1)}\nToday's date: Monday`
    const fit = await budgetWith({}, openCodeProfile).fit(request, {
      window: 4096,
      count: COUNTERS.exact,
    })
    expect(shown(fit.request)).toMatch(/Today's date: Monday.*Rules v2.*Go on\.$/s)
    expect(shown(fit.request)).not.toContain('Rules v1')
  })
})

describe('a request for a summary', () => {
  const bulk = (entry) => lines(60, (n) => entry(n, numbered(40, `f${n}_`)))
  const summarise = async (profile, messages) =>
    shown(
      (
        await budgetWith({}, profile).fit(
          { model: 'tiny', messages },
          { window: 4096, count: COUNTERS.exact },
        )
      ).request,
    )

  test('as messages keeps decisions and findings', async () => {
    const asked = called(
      'ask_user_question',
      { questions: [] },
      'Never drop orders.',
      'Found it: a stale index.',
    )
    const instruction = user('You are now acting as a compaction engine.')
    expect(await summarise(dshProfile, [TASK, ...asked, ...reads(60), instruction])).toMatch(
      /Move the orders.*a stale index.*Never drop orders.*compaction engine/s,
    )
  })

  test("as OpenCode's transcript keeps them too", async () => {
    const transcript = [
      '[User]: Move the orders.\n\n[Assistant]: Found it: a stale index.',
      '[Assistant tool call]: question({"questions":[]})\n[Tool result]: Never drop orders.',
      '[Assistant tool call]: bash({"command":"rm -r data"})\n[Tool error]: The user rejected permission to use this specific tool call.',
      bulk(
        (n, text) => `[Assistant tool call]: read({"filePath":"f${n}.ts"})\n[Tool result]: ${text}`,
      ),
    ].join('\n')
    expect(
      await summarise(openCodeProfile, [
        user(`<conversation>\n${transcript}\n</conversation>\nSum up.`),
      ]),
    ).toMatch(
      /Move the orders.*a stale index.*Never drop orders.*rm -r data was REFUSED.*Sum up\./s,
    )
  })

  test("as pi's transcript keeps edits and the last failure", async () => {
    const transcript = [
      '[User]: Move the orders.',
      '[Assistant tool calls]: edit(path="a.ts", edits=[{"oldText":"f(x=1)","newText":"f(x=2)"}]); bash(command="make")',
      '[Tool result]: Successfully replaced 1 block(s) in a.ts.',
      '[Tool result]: no rule for all\n\nCommand exited with code 2',
      bulk((n, text) => `[Assistant tool calls]: read(path="f${n}.ts")\n\n[Tool result]: ${text}`),
    ].join('\n\n')
    const system = { role: 'system', content: 'You are a context summarization assistant.' }
    expect(
      await summarise(piProfile, [system, user(`<conversation>\n${transcript}\n</conversation>`)]),
    ).toMatch(/Move the orders.*"f\(x=1\)" became "f\(x=2\)".*make failed:\nno rule for all/s)
  })
})
