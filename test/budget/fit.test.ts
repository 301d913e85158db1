import { describe, expect, test } from 'vitest'
import { openCodeProfile } from '../../plugin/hosts/opencode/profile.ts'
import {
  budgetWith,
  COUNTERS,
  fitEachStep,
  fitTo,
  numbered,
  POLICY,
  prose,
  RULES,
  reads,
  requestOf,
  shown,
  step,
  tokensOf,
  tool,
  user,
} from './requests.ts'

const TASK = user('Rename the module.')
const manyTools = (count) => [
  tool('read'),
  ...Array.from({ length: count }, (_, n) => tool(`mcp_${n}`)),
]
const definitionOf = ({ tools }, name) => tools.find((each) => each.function.name === name).function

describe('the reply', () => {
  test('gets what is left, and nothing else changes in a request that fits', async () => {
    const request = requestOf([TASK, ...reads(2)])
    const { request: sent, report } = await fitTo(request, 8192)
    const { max_completion_tokens: _cap, ...rest } = request
    expect(sent).toEqual({ ...rest, max_tokens: 8192 - tokensOf(request) })
    expect(report).toMatchObject({ outcome: 'unchanged', method: 'exact', reductions: [] })
  })

  test("keeps the user's cap, and not one that the host clamped", async () => {
    const capped = (cap, replyCap) =>
      fitTo({ ...requestOf([TASK]), max_completion_tokens: cap }, 8192, {}, { replyCap })
    expect((await capped(300)).request.max_tokens).toBe(300)
    expect((await capped(1, 2000)).request.max_tokens).toBe(2000)
  })

  test('has more room for a thinking model, or what the settings say', async () => {
    const request = requestOf([TASK, ...reads(1, 2000)])
    expect((await fitTo(request, 8192)).report.reserve).toBe(1024)
    expect(
      (await fitTo(request, 8192, {}, { thinks: true })).request.max_tokens,
    ).toBeGreaterThanOrEqual(2048)
    expect(
      (await fitTo(request, 8192, { replyReserve: 5000 })).request.max_tokens,
    ).toBeGreaterThanOrEqual(5000)
  })
})

describe('counting', () => {
  test('is skipped when the bytes alone fit', async () => {
    const count = () => expect.unreachable()
    expect((await fitTo(requestOf([TASK]), 131_072, {}, { count })).report.method).toBe('bounded')
  })

  test('gives way to an estimate with a margin, which reported usage corrects', async () => {
    const budget = budgetWith()
    const request = requestOf([TASK, ...reads(1, 2000)])
    const first = await budget.fit(request, { window: 8192 })
    expect(first.report.method).toBe('estimated')
    budget.calibration.learn(first.request, first.estimate * 2, first.estimate)
    expect((await budget.fit(request, { window: 8192 })).estimate * 2).toBeLessThanOrEqual(7168)
  })

  test('allows for images, whatever the size of their data', async () => {
    const image = {
      type: 'image_url',
      image_url: { url: `data:image/png;base64,${'A'.repeat(500_000)}` },
    }
    const request = requestOf([user([{ type: 'text', text: 'Look.' }, image])])
    const { request: sent, report } = await fitTo(request, 4096)
    expect(sent.messages).toEqual(request.messages)
    expect(report.after).toBeGreaterThan(1600)
  })
})

describe('tools', () => {
  test('are deferred with their purpose, and come back whole once named or called', async () => {
    const fitted = async (...messages) =>
      (await fitTo(requestOf(messages, manyTools(25)), 4096)).request
    const { tools } = await fitted(TASK)
    expect(tools.map((each) => each.function.name)).not.toContain('mcp_2')
    expect(definitionOf({ tools }, 'more_tools').description).toContain('- mcp_2: Does mcp_2.')
    for (const messages of [
      [user('请用 mcp_2 查一下')],
      [TASK, ...step('s', ['ok'], { name: 'mcp_2' })],
    ]) {
      expect(definitionOf(await fitted(...messages), 'mcp_2')).toEqual(tool('mcp_2').function)
    }
  })

  test('are left alone from 32,768 while a quarter of the window is spare', async () => {
    const outcomeAt = async (window, tokens) => {
      const request = requestOf([TASK], manyTools(Math.floor(tokens / 337)))
      expect(tokensOf(request) / tokens).toBeCloseTo(1, 1)
      return (await fitTo(request, window)).report.outcome
    }
    expect(await outcomeAt(65_536, 37_000)).toBe('unchanged')
    expect(await outcomeAt(32_768, 19_000)).toBe('unchanged')
    expect(await outcomeAt(65_536, 56_000)).toBe('fitted')
  })

  test('keep every parameter and definition for as long as they are offered', async () => {
    const deleteMany = (n) => {
      const made = tool(`db_delete_many_${n}`)
      made.function.parameters.properties.filter = { $ref: '#/$defs/Filter' }
      made.function.parameters.$defs = { Filter: { type: 'object', description: prose(5) } }
      return made
    }
    const tools = Array.from({ length: 60 }, (_, n) => deleteMany(n))
    const { request } = await fitTo(requestOf([TASK], tools), 16_384)
    const offered = request.tools.slice(0, -1).map((each) => each.function)
    expect(offered.length).toBeGreaterThan(5)
    for (const { description, parameters } of offered) {
      expect(description).toMatch(/^Does db_delete_many/)
      expect(Object.keys(parameters.properties)).toEqual(['path', 'mode', 'depth', 'filter'])
      expect(parameters.$defs.Filter.type).toBe('object')
    }
  })

  test('are pinned by pattern, and an entry that matches nothing is named', async () => {
    const pins = { pinTools: ['mcp_2*', 'browser_*'], pinSkills: ['deploy'] }
    const { request, report } = await fitTo(requestOf([TASK], manyTools(40)), 8192, pins)
    for (const name of ['mcp_2', 'mcp_21'])
      expect(definitionOf(request, name)).toEqual(tool(name).function)
    expect(definitionOf(request, 'read')).not.toEqual(tool('read').function)
    expect(report.unmatchedPins).toEqual(['browser_*', 'deploy'])
  })

  test('stay whole when pinned', async () => {
    const { request } = await fitTo(requestOf([TASK], manyTools(25)), 4096, { pinTools: ['mcp_3'] })
    expect(definitionOf(request, 'mcp_3')).toEqual(tool('mcp_3').function)
  })

  test.each([
    ['Deletes a branch.', prose(40), 'Never do this unless the user asks.'],
    ['删除一个分支。', '仓库会按地区整理包裹。'.repeat(60), '不要在用户同意之前删除。'],
  ])('are shortened by whole sentences, keeping safeguards: %s', async (first, filler, rule) => {
    const tools = Array.from({ length: 6 }, (_, n) =>
      tool(`mcp_${n}`, `${first} ${filler} ${rule}`),
    )
    const { description } = definitionOf(
      (await fitTo(requestOf([TASK], tools), 4096)).request,
      'mcp_0',
    )
    expect(description.length).toBeLessThan(filler.length / 4)
    expect([description.startsWith(first), description.endsWith(rule)]).toEqual([true, true])
  })

  test("keep their own description when it is not the host's stock one", async () => {
    const tools = [tool('read', `Reads from the company archive. ${prose(200)}`)]
    const { request } = await fitTo(requestOf([TASK], tools), 4096)
    expect(definitionOf(request, 'read').description).toMatch(/^Reads from the company archive\./)
  })
})

describe('skills', () => {
  const entries = Array.from(
    { length: 30 },
    (_, n) => `- \`skill-${n}\`: Handles case ${n}. ${prose(9)}`,
  )
  const list = user(
    `<system-reminder>\nA skill is a guide.\n<available_skills>\n${entries.join('\n')}\n</available_skills>\n</system-reminder>`,
  )

  test('are listed by first sentence, or in full when pinned', async () => {
    const text = shown(
      (await fitTo(requestOf([TASK, list]), 4096, { pinSkills: ['skill-2'] })).request,
    )
    expect(text).toContain('- skill-29: Handles case 29.\n')
    expect(text).toContain(`- skill-2: Handles case 2. ${prose(9)}\n`)
  })

  test('say what they are for however many there are, and the one that the user names is listed', async () => {
    const many = Array.from(
      { length: 300 },
      (_, n) => `- \`skill-${n}\`: Handles case ${n}. ${prose(2)}`,
    )
    const messages = [
      user('Use skill-250.'),
      user(list.content.replace(entries.join('\n'), many.join('\n'))),
    ]
    const text = shown((await fitTo(requestOf(messages), 4096)).request)
    expect(text).toMatch(/- skill-0: Handles case 0\..*- skill-250: Handles case 250\..*\d+ more/s)
    expect(text).not.toMatch(/^- skill-\d+$/m)
  })

  test('stay after they were cut to fit', async () => {
    const loaded = step('k', [`Stamp in green.\n${numbered(900)}`], { name: 'skill' })
    for (const { request } of await fitEachStep([TASK, ...loaded, ...reads(8)], 4096).then((all) =>
      all.slice(1),
    ))
      expect(shown(request)).toContain('Stamp in green.')
  })

  test('outlast ordinary output once loaded', async () => {
    const body = `Stamp in green. ${prose(30)}`
    const { request } = await fitTo(
      requestOf([TASK, ...step('k', [body], { name: 'skill' }), ...reads(20)]),
      4096,
    )
    expect(shown(request)).toContain(body)
    expect(shown(request)).not.toContain('f3_0')
  })
})

describe('history', () => {
  test('keeps the ends of a file that is too large, and says how to go on', async () => {
    const { content } = (
      await fitTo(requestOf([TASK, ...reads(1, 2000)]), 4096)
    ).request.messages.at(-1)
    const [, start, from, to, offset, end] =
      /^(.*)\n\[Cut .* Lines (\d+)-(\d+) are missing\. To go on, call read with offset=(\d+) .*\]\n(.*)$/s.exec(
        content,
      )
    const lines = numbered(2000, 'f0_').split('\n')
    expect([start, offset, end]).toEqual([
      lines.slice(0, from - 1).join('\n'),
      from,
      lines.slice(to).join('\n'),
    ])
  })

  test("keeps both ends of a command's output", async () => {
    const output = `Starting\n${'compiling a module\n'.repeat(5000)}error: no such file`
    const { request } = await fitTo(
      requestOf([TASK, ...step('s', [output], { name: 'bash' })]),
      4096,
    )
    expect(request.messages.at(-1).content).toMatch(
      /^Starting\n.*lines \d+-\d+ of 5002 are missing.*no such file$/s,
    )
  })

  test.each([12, 30, 60])(
    'shows the first outputs of %i calls at once, when there is no room for all',
    async (calls) => {
      const outputs = Array.from({ length: calls }, (_, n) => numbered(200, `f${n}_`))
      const { request } = await fitTo(requestOf([TASK, ...step('s', outputs)]), 4096)
      expect(shown(request)).toContain(numbered(2, 'f0_'))
    },
  )

  test('turns a write that is too large into a record, with its result', async () => {
    const write = step('s', ['Created file'], { name: 'write', input: { content: numbered(2000) } })
    const { request } = await fitTo(requestOf([TASK, ...write]), 4096)
    expect(request.messages.map(({ role }) => role)).toEqual(['system', 'user'])
    expect(shown(request)).toMatch(/write s-0\.ts.*Created file/s)
  })

  test('changes its start only rarely', async () => {
    const budget = budgetWith()
    const messages = reads(60, 40)
    let [before, changes] = ['', 0]
    for (let length = 0; length <= messages.length; length += 2) {
      const { request } = await budget.fit(requestOf([TASK, ...messages.slice(0, length)]), {
        window: 16_384,
        count: COUNTERS.exact,
      })
      const now = JSON.stringify([request.tools, ...request.messages]).slice(0, -1)
      if (!now.startsWith(before)) changes++
      before = now
    }
    expect(changes).toBeOneOf([1, 2, 3])
  })

  test('keeps the first and the latest of very many turns', async () => {
    const turns = Array.from({ length: 900 }, (_, n) => [
      { role: 'assistant', content: prose(20) },
      user(`Turn ${n}. ${prose(1)}`),
    ])
    const { request, report } = await fitTo(requestOf([TASK, ...turns.flat()]), 8192)
    expect(shown(request)).toMatch(
      /Rename the module\..*\d+ earlier messages.*Turn 850\..*Turn 899\./s,
    )
    expect(shown(request)).not.toContain('Turn 100.')
    expect(report.lost).toMatchObject({ paste: false })
  })

  test("puts the user's words after what the host injects, once a request is fitted", async () => {
    const request = requestOf([TASK, user(RULES), user(POLICY)], manyTools(25))
    const contents = async (window) =>
      (await fitTo(request, window)).request.messages.slice(1).map(({ content }) => content)
    expect(await contents(8192)).toEqual([RULES, POLICY, TASK.content])
    expect(await contents(65_536)).toEqual([TASK.content, RULES, POLICY])
  })

  test('keeps the start of forty conversations that take turns', async () => {
    const budget = budgetWith()
    const steps = reads(14, 40)
    const startOf = async (n, length) => {
      const request = requestOf([user(`Task ${n}.`), ...steps.slice(0, length)])
      request.messages[0].content += ` Agent ${n}.`
      const fit = await budget.fit(request, { window: 8192, count: COUNTERS.exact })
      return JSON.stringify(fit.request.messages).slice(0, -1)
    }
    const before = []
    for (let n = 0; n < 40; n++) before.push(await startOf(n, 26))
    expect(before[0]).toContain('Earlier steps')
    for (let n = 0; n < 40; n++) expect((await startOf(n, 28)).startsWith(before[n])).toBe(true)
  })

  test('keeps instructions that OpenCode appends to a read, when the output goes', async () => {
    const rule =
      '\n\n<system-reminder>\nInstructions from: src/AGENTS.md\nNo semicolons.\n</system-reminder>'
    const request = requestOf([TASK, ...step('r', [numbered(60) + rule]), ...reads(40)])
    const fitted = await budgetWith({}, openCodeProfile).fit(request, {
      window: 4096,
      count: COUNTERS.exact,
    })
    expect(shown(fitted.request)).toContain(rule)
  })
})

test('the report holds sizes and names, but no text', async () => {
  const { report } = await fitTo(requestOf([TASK, user(RULES), ...reads(20)]), 4096)
  expect(report.parts.map(({ kind, name }) => name ?? kind)).toEqual([
    'system',
    'instructions',
    'read',
    'write',
    'message',
    'history',
  ])
  expect(JSON.stringify(report)).not.toMatch(/Rename|three spaces|export/)
})
