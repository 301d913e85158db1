import { describe, expect, it } from 'vitest'
import { DIALECTS, hermes, read } from './support.ts'

const READ = ['read', { path: 'a.txt', limit: 5 }]
const ARGS = '{"path": "a.txt", "limit": 5}'
const CALL = `{"name": "read", "arguments": ${ARGS}}`
const QWEN = '<parameter=path>\na.txt\n</parameter>\n<parameter=limit>\n5\n</parameter>\n'
const dsml = (bar: string, body: string) =>
  `<${bar}DSML${bar}invoke name="read">${body}</${bar}DSML${bar}invoke>`
const dsmlBody = (bar: string) =>
  `<${bar}DSML${bar}parameter name="path" string="true">a.txt</${bar}DSML${bar}parameter><${bar}DSML${bar}parameter name="limit" string="true">5</${bar}DSML${bar}parameter>`

function expectCalls(reply: string, ...calls: unknown[]) {
  for (const size of [1, 4, reply.length])
    expect(read(reply, { sizes: [size] })).toEqual({ shown: '', calls })
}

describe.each(Object.entries(DIALECTS))('%s', (_, write) => {
  it('gives typed calls, with or without arguments, one after another', () => {
    const calls = [READ, ['status', {}], ['bash', { command: '42', background: true }]]
    expectCalls(calls.map(([name, input]) => write(name, input)).join('\n'), ...calls)
  })

  it('shows the sentence before a call', () => {
    expect(read(`I will open it.\n${write(...READ)}`)).toEqual({
      shown: 'I will open it.\n',
      calls: [READ],
    })
  })
})

describe('damaged forms', () => {
  it.each(
    Object.entries({
      'Hermes with no closing tag': `<tool_call>${CALL}`,
      'Hermes closed by an opening tag': `<tool_call>${CALL}<tool_call>`,
      'a brace too many': `<tool_call>${CALL}}</tool_call>`,
      'a brace too few': `<tool_call>${CALL.slice(0, -1)}</tool_call>`,
      'the name last': `{"arguments": ${ARGS}, "name": "read"}`,
      'arguments as a string': `<tool_call>{"name": "read", "arguments": ${JSON.stringify(ARGS)}}</tool_call>`,
      'arguments beside the name':
        '<tool_call>{"name": "read", "path": "a.txt", "limit": 5}</tool_call>',
      "OpenAI's shape": `{"tool_calls": [{"type": "function", "function": ${CALL}, "id": "1"}]}`,
      'a fence inside the tags': `<tool_call>\n\`\`\`json\n${CALL}\n\`\`\`\n</tool_call>`,
      'Qwen with no opening tag': `<function=read>\n${QWEN}</function>\n</tool_call>`,
      'Qwen with no closing parameter tags':
        '<tool_call>\n<function=read>\n<parameter=path>\na.txt\n<parameter=limit>\n5\n</function>\n</tool_call>',
      'Qwen with no closing tags after a whole value': `<tool_call>\n<function=read>\n${QWEN}`,
      "Seed with Qwen's newlines": `<seed:tool_call><function=read>${QWEN}</function></seed:tool_call>`,
      'GLM with no opening key tags':
        '<tool_call>read\npath</arg_key><arg_value>a.txt</arg_value>\nlimit</arg_key><arg_value>5</arg_value></tool_call>',
      'GLM with no closing key tags':
        '<tool_call>read<arg_key>path<arg_value>a.txt</arg_value><arg_key>limit\n<arg_value>5</arg_value></tool_call>',
      'GLM with no opening value tags':
        '<tool_call>read<arg_key>path</arg_key>\na.txt</arg_value><arg_key>limit</arg_key>5</arg_value></tool_call>',
      'GLM with no closing value tags':
        '<tool_call>read<arg_key>path</arg_key><arg_value>a.txt\n<arg_key>limit</arg_key><arg_value>5</tool_call>',
      'GLM with no wrapper':
        'read<arg_key>path</arg_key><arg_value>a.txt</arg_value><arg_key>limit</arg_key><arg_value>5</arg_value>',
      'invoke with no wrapper': `<invoke name='read'><parameter name="path">a.txt</parameter><parameter name=limit>5</parameter></invoke>`,
      'MiniMax M3 with no prefix':
        '<tool_call><invoke name="read"><path>a.txt</path><limit>5</limit></invoke></tool_call>',
      'DSML with doubled bars': dsml('｜｜', dsmlBody('｜｜')),
      'DSML with spaced bars': dsml(' | ', dsmlBody(' | ')),
      'DSML with ASCII bars': dsml('|', dsmlBody('|')),
      'DSML with JSON for parameters': dsml('｜', `\n${ARGS}\n`),
      'DSML under one key': dsml(
        '｜',
        `<｜DSML｜parameter name="input" string="true">${ARGS}</｜DSML｜parameter>`,
      ),
      'DeepSeek V3 with ASCII bars': `<|tool_calls_begin|><|tool_call_begin|>function<|tool_sep|>read\n\`\`\`json\n${ARGS}\`\`\`<|tool_call_end|>`,
      'DeepSeek V3 with no inner markers': `<｜tool▁calls▁begin｜>function<｜tool▁sep｜>read\n\`\`\`json\n${ARGS}\n\`\`\`<｜tool▁calls▁end｜>`,
      'DeepSeek V3 with no markers': `functionread\n\`\`\`json\n${ARGS}\n\`\`\``,
      'DeepSeek V3.1 with no separator': `<｜tool▁call▁begin｜>read${ARGS}<｜tool▁call▁end｜>`,
      'a name and JSON alone': `read${ARGS}`,
      'Kimi with a dot and no namespace': `<|tool_call_begin|>read.0<|tool_call_argument_begin|>${ARGS}<|tool_call_end|>`,
      'Kimi with no last brace': `<|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>${ARGS.slice(0, -1)}<|tool_call_end|>`,
      'Kimi with no markers': `functions.read:0${ARGS}`,
      'Mistral with no [ARGS]': `[TOOL_CALLS]read${ARGS}`,
      'Mistral with no marker': `read[ARGS]${ARGS}`,
      "Llama with Python's quotes":
        "{'name': 'read', 'parameters': {'path': 'a.txt', 'limit': 5, 'offset': None}}",
      'a list left open': `[${CALL}`,
      'a list closed twice': `[${CALL}]]`,
      'a fence that is the whole reply': `\`\`\`json\n[${CALL}]\n\`\`\`\n`,
      Granite: `<|tool_call|>[${CALL}]`,
      Phi: `functools[${CALL}]`,
      'Nemotron with an object for a list': `<TOOLCALL>${CALL}</TOOLCALL>`,
      Apriel: `<tool_calls>[${CALL}]</tool_calls>`,
      'Qwen2.5-Coder': `<tools>\n${CALL}\n</tools>`,
      'Command R+': `Action: \`\`\`json\n[{"tool_name": "read", "parameters": ${ARGS}}]\n\`\`\``,
      'Functionary with its arrows': `>>>read\n${ARGS}`,
      'Harmony with the recipient first': `to=functions.read<|channel|>analysis <|constrain|>json<|message|>${ARGS}`,
      'Harmony ended as a message': `<|channel|>commentary to=functions.read<|message|>${ARGS}<|end|>`,
      'Harmony with no markers': `assistantcommentary to=functions.read json${ARGS}`,
      'Harmony with its words joined to the name': `commentary to=functions.readjson${ARGS}`,
      'Harmony with a marker inside the name': `<|channel|>commentary to=functions.read<|channel|>commentary<|message|>${ARGS}<|call|>`,
      'Gemma with no closing tag': '<|tool_call>call:read{path:<|"|>a.txt<|"|>,limit:5}',
      'Gemma with ordinary quotes': `<|tool_call>call:read{"path": 'a.txt', limit: 5}<tool_call|>`,
      'Gemma with no closing delimiter':
        '<|tool_call>call:read{limit:5,path:<|"|>a.txt}<tool_call|>',
      'Gemma closed by an ordinary quote':
        '<|tool_call>call:read{limit:5,path:<|"|>a.txt"}<tool_call|>',
      'Gemma with no opening delimiter':
        '<|tool_call>call:read{path:a.txt<|"|>,limit:5}<tool_call|>',
      'Gemma with no markers': 'call:read{path:a.txt,limit:5}',
      'LFM2 with no opening marker': '[read(path="a.txt", limit=5)]<|tool_call_end|>',
      'LFM2 with a dotted name and no closing marker':
        '<|tool_call_start|>[files.read(path="a.txt", limit=5)]',
      'OLMo with no tags': "read(path='a.txt', limit=5)",
    }),
  )('%s', (_, reply) => expectCalls(reply, READ))

  it('reads calls joined by semicolons, commas or newlines', () => {
    expectCalls(`${CALL}; ${CALL}`, READ, READ)
    expectCalls("[read(path='a.txt', limit=5), status()]", READ, ['status', {}])
    expectCalls(
      "<function_calls>status()\nread(path='a.txt', limit=5)</function_calls>",
      ['status', {}],
      READ,
    )
  })
})

describe('values', () => {
  const TAGGED = ['Qwen XML', 'Seed', 'GLM', 'MiniMax M2', 'MiniMax M3', 'DSML']

  it.each(Object.keys(DIALECTS))(
    '%s can write a file that holds a call in the same form',
    (dialect) => {
      const write = DIALECTS[dialect]
      // Gemma has no way to hold its own delimiter.
      const quoted = dialect.includes('Gemma') ? write('status', {}) : write(...READ)
      const input = { path: 'notes.md', content: `Calls:\n${quoted}\nand\n${quoted}` }
      expectCalls(write('write', input), ['write', input])
    },
  )

  it.each(TAGGED)('%s keeps text that looks like another type, or like XML', (dialect) => {
    for (const content of [
      'null',
      '1.10',
      '{"a": 1}',
      '&lt;b&gt;',
      '\n  x\n\n',
      '<parameter name="a" value="b"/>',
      'end with </parameter> or </arg_value>.',
    ]) {
      const input = { path: 'a', content }
      expectCalls(DIALECTS[dialect]('write', input), ['write', input])
    }
  })

  it.each(TAGGED)('%s reads lists and null by the schema', (dialect) => {
    const input = { steps: [{ title: '1', hours: 1.5 }], owner: null, from: 'none' }
    expectCalls(DIALECTS[dialect]('plan', input), ['plan', input])
  })

  it.each(['Qwen XML', 'GLM', 'DSML'])('%s reads a key with spaces', (dialect) => {
    expectCalls(DIALECTS[dialect]('status', { 'due date': 'soon' }), [
      'status',
      { 'due date': 'soon' },
    ])
  })

  it('reads nested elements by the schema', () => {
    const steps = '<steps><item><title>7</title><hours>2</hours></item></steps>'
    expectCalls(`<invoke name="plan">${steps}</invoke>`, [
      'plan',
      { steps: [{ title: '7', hours: 2 }] },
    ])
  })

  it("reads Python's literals, and a reserved word as a key", () => {
    expectCalls(
      String.raw`[plan(from='it\'s\x21', steps=({'title': r'\d\n'},), owner=None), bash(command="""a "b"
c""", background=True)]`,
      ['plan', { from: "it's!", steps: [{ title: String.raw`\d\n` }], owner: null }],
      ['bash', { command: 'a "b"\nc', background: true }],
    )
  })

  it("keeps commas and braces in Gemma's text when the delimiters are gone", () => {
    expectCalls('call:write{content:{ a, b: [1] }, c,path:a.js}', [
      'write',
      { content: '{ a, b: [1] }, c', path: 'a.js' },
    ])
    expectCalls('call:plan{steps:[{title:Go,hours:2}]}', [
      'plan',
      { steps: [{ title: 'Go', hours: 2 }] },
    ])
  })

  it("ends Gemma's unpaired text at the next key", () => {
    expectCalls('call:write{path:<|"|>a,content:<|"|>b<|"|>}', [
      'write',
      { path: 'a', content: 'b' },
    ])
  })
})

describe('a call that cannot run', () => {
  it.each([
    [hermes('write_to_printer', {}), 'unknown tool', undefined],
    ['<tool_call>df</tool_call>', 'unknown tool', undefined],
    [hermes('write', { path: 'secret' }), 'missing argument', 'write'],
    [hermes('read', { path: 'secret', limit: 0 }), 'unreadable arguments', 'read'],
    [
      '<tool_call>{"name": "bash", "arguments": {"command": "echo "secret""}}</tool_call>',
      'unreadable arguments',
      'bash',
    ],
    [
      '<tool_call>{"name": "read", "arguments": {"path": "secret"}, "limit": 1}</tool_call>',
      'unreadable arguments',
      'read',
    ],
    [
      '<function=write><parameter=path>\na\n<parameter=secret>\nb\n</parameter></function>',
      'unreadable arguments',
      'write',
    ],
    [
      '<tool_call>write<arg_key>path</arg_key><arg_value>secret content</arg_key><arg_value>b</arg_value></tool_call>',
      'unreadable arguments',
      'write',
    ],
    ['call:bash{command:echo secret,b:c}', 'unreadable arguments', 'bash'],
    ['[TOOL_CALLS] [not valid JSON]\n', 'unknown tool', undefined],
    ['<|tool_calls_section_begin|><|tool_calls_section_end|>', 'unreadable arguments', undefined],
    ['<tool_call>\n<func', 'cut call', undefined],
    ['{"name": "bash", "arguments": {"command": "secret', 'cut call', 'bash'],
  ])('%j is hidden and reported as %s', (reply, kind, tool) => {
    for (const size of [1, reply.length]) {
      const { shown, calls, fault } = read(reply, { sizes: [size] })
      expect([shown, calls, fault?.kind, fault?.tool]).toEqual(['', [], kind, tool])
      if (kind !== 'unknown tool') expect(fault.detail).not.toContain('secret')
    }
  })

  it('lets the calls before it run, but not those after', () => {
    const reply = hermes(...READ) + hermes('write', {}) + hermes('status', {})
    expect(read(reply)).toMatchObject({ calls: [READ], fault: { kind: 'missing argument' } })
  })

  it('includes one that was interrupted between two arguments', () => {
    const reply = '<function=read>\n<parameter=path>\na.txt\n</parameter>\n'
    expect(read(reply, { cut: true })).toMatchObject({ calls: [], fault: { kind: 'cut call' } })
  })
})
