import { describe, expect, it } from 'vitest'
import { callsEndingReasoning, TextCallReader } from '../../../plugin/reply/text-calls/reader.ts'
import { DIALECTS, hermes, read, toolboxOf } from './support.ts'

const READ = ['read', { path: 'a.txt' }]
const CALL = hermes(...READ)
const BARE = '{"name": "read", "arguments": {"path": "a.txt"}}'
const SHELL = hermes('bash', { command: 'make clean' })

function expectProse(reply: string, options = {}) {
  for (const size of [1, reply.length])
    expect(read(reply, { ...options, sizes: [size] })).toEqual({ shown: reply, calls: [] })
}

describe('text that is no call', () => {
  it.each([
    'Qwen wraps its calls in <tool_call> tags.',
    '<tool_call> and </tool_call> wrap each call.',
    'The opening tag is <tool_call>',
    '<function=read> opens a call, and parameters follow.',
    'Pass the option:\nread(path=name)',
    'Just do fs.read(path="a.txt")',
    '[read](https://example.com) and [write(s)](b)',
    '{"name": "read", "version": "1.0.0"}',
    '{"name": "deploy", "arguments": {"to": "prod"}}',
    `{"steps": [\n${BARE}\n]}`,
    '<tools>\n{"name": "read", "description": "Reads.", "parameters": {}}\n</tools>',
    '```python\nread(path="a.txt")\n```',
    `I would do this:\n${SHELL}`,
    `This is only an example.\n${SHELL}`,
    `I am not running it.\n${SHELL}`,
    `Let me show you the format:\n${SHELL}\n${CALL}`,
    `You can write, e.g. ${CALL}`,
    `例如：\n${SHELL}`,
    `- ${CALL}`,
    `${SHELL}\nFertig.`,
    `Let me clean up.\n${SHELL}\nShall I go ahead?`,
    `${CALL} opens a file.`,
    `For example:\n${CALL}\nOr else.\n${SHELL}`,
  ])('%j is shown whole, with no warning', (reply) => expectProse(reply))

  it('includes a call without markers when the user asked to see one', () => {
    const messages = [{ role: 'user', content: 'Show me an example tool call as JSON.' }]
    expectProse(BARE, { messages })
    expectProse(`\`\`\`\n${CALL}\n\`\`\``, { messages })
  })
})

describe('a call among prose', () => {
  it.each([
    ['Let me see what the example looks like:\n', CALL, ''],
    ['The format is wrong in two places.\n', CALL, ''],
    ['Now checking how the template works:\n', CALL, ''],
    ['It should look like this:\n```js\nlet a\n```\n', CALL, ''],
    [`For example:\n${SHELL}\nNow I will read the file.\n`, CALL, ''],
    ['I will open it.', 'read{"path": "a.txt"}', ''],
    ['Here is the result: ', BARE, ' Would you like to know more?'],
    ['', '[read(path="a.txt")]', '\nOne moment.'],
  ])('runs after %j', (before, call, after) => {
    for (const size of [1, 1000])
      expect(read(before + call + after, { sizes: [size] })).toEqual({
        shown: before + after,
        calls: [READ],
      })
  })

  it('runs with the next one across a short remark', () => {
    const { shown, calls } = read(`I'll clean up.\n${SHELL}\nThen the file.\n${CALL}`)
    expect(shown).toBe("I'll clean up.\n\nThen the file.\n")
    expect(calls.map(([name]) => name)).toEqual(['bash', 'read'])
  })
})

describe('a copied call', () => {
  const call = DIALECTS['Qwen XML']('write', { path: 'a', content: '1: one\n  two' })
  const withMargin = (margin) =>
    call
      .split('\n')
      .map((line, index) => margin(index + 9) + line)
      .join('\n')

  it.each([
    ['as it is', call],
    ['with line numbers', withMargin((line) => `${line}: `)],
    ['with padded numbers', withMargin((line) => `    ${line}\t`)],
    ['in search results', withMargin((line) => `docs/a.md:${line}:`)],
    ['in a diff', withMargin(() => '+')],
    ['inside JSON', JSON.stringify({ body: call })],
  ])('does not run when a tool gave it %s', (_, content) => {
    expectProse(call, { messages: [{ role: 'tool', content }] })
  })

  it("does not run when it is in the user's message", () => {
    expectProse(call, {
      messages: [{ role: 'user', content: [{ type: 'text', text: `Why? ${call}` }] }],
    })
  })

  it("is not the model's own earlier call, nor a tool that the user named", () => {
    expect(read(call, { messages: [{ role: 'assistant', content: call }] }).calls).toHaveLength(1)
    const messages = [{ role: 'user', content: 'Check the status {now}.' }]
    expect(read('<tool_call>status</tool_call>', { messages }).calls).toEqual([['status', {}]])
    expect(read('<tool_call>{', { messages }).fault.kind).toBe('cut call')
  })
})

describe('thoughts', () => {
  it.each([
    [`<think>I need it.\n${CALL}`, '<think>I need it.\n'],
    [`<think>I need it.\n${CALL}\n</think>\n`, '<think>I need it.\n</think>'],
    [`<think>Hm.<tool_call></think>${BARE}</tool_call>`, '<think>Hm.</think>'],
    [`<seed:think>${SHELL}</seed:think>${CALL}`, `<seed:think>${SHELL}</seed:think>`],
    [
      `A stray \` and ${'\n\n'}${SHELL} No.</think>${CALL}`,
      `A stray \` and \n\n${SHELL} No.</think>`,
    ],
    [`<think>\`\`\`\nleft open</think>${CALL}`, '<think>```\nleft open</think>'],
  ])('%j runs only the call that ends it', (reply, shown) => {
    for (const size of [1, reply.length])
      expect(read(reply, { sizes: [size] })).toEqual({ shown, calls: [READ] })
  })

  it('does not run a call that was weighed before an answer', () => {
    expectProse(`<think>Let me look.\n${CALL}</think>It is empty.`)
    expectProse(`Let me look.\n${CALL}\nOn second thought.</think>It is empty.`)
  })

  it.each([
    ['<think>Hm.</think>\n\n', false],
    ['<think>Hm.', false],
    ['Hm.</think>', false],
    [` \n${CALL}`, false],
    ['<think>Hm.</think>Yes.', true],
    ['Use the <think> tag.', true],
    ['[', true],
  ])('%j counts as answered: %s', (reply, answered) => {
    const reader = new TextCallReader(toolboxOf())
    reader.push(reply)
    reader.end(false)
    expect(reader.answered).toBe(answered)
  })

  it('takes from reasoning only the calls that end it', () => {
    const ending = (reasoning, cut = false) => callsEndingReasoning(reasoning, toolboxOf(), cut)
    const calls = [{ name: 'read', arguments: '{"path":"a.txt"}' }]
    expect(ending(`Maybe.\n${SHELL}\nBetter to look first.\n${CALL}\n`)).toEqual({ calls })
    expect(ending(`${CALL}\nHm.`)).toEqual({ calls: [] })
    expect(ending(CALL.slice(0, -18), true).fault.kind).toBe('cut call')
  })
})

describe('streaming', () => {
  it.each([
    [['Hello', ', a < b', " and '{' or", ' <div class="', 'x[0] ', '- [ ] to do', '\n']],
    [['Code:\n', '```', 'json\n', '{"name"', ': "read", ', '"arguments": {', '<tool_call>', '[']],
    [['{"port": 1', ', "list": [1', ', 2]} ']],
    [['```js\nlet', ' a = [', '{', 'read(']],
  ])('passes %j piece by piece', (pieces) => {
    const reader = new TextCallReader(toolboxOf())
    expect(pieces.map((piece) => reader.push(piece))).toEqual(pieces)
  })

  it('lets go of held text as soon as it is known to be prose', () => {
    const reader = new TextCallReader(toolboxOf())
    expect(reader.push('```json\n{"name": "')).toBe('')
    expect(reader.push('shop",')).toBe('```json\n{"name": "shop",')
  })

  it.each(['Hermes', 'Qwen XML', 'Gemma 4', 'Pythonic'])(
    'reads a 5 MB call in %s from small pieces',
    (dialect) => {
      const content = 'if (a < b) print("<b>\\n")\n'.repeat(200_000)
      const { calls } = read(DIALECTS[dialect]('write', { path: 'a', content }), { sizes: [16] })
      expect(calls[0][1].content === content).toBe(true)
    },
  )
})
