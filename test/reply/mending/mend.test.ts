import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { mendCall } from '../../../plugin/reply/mending/mend.ts'
import { object, text, toolboxOf } from '../text-calls/support.ts'

const schemas = {
  edit: object(
    { path: text, edits: { type: 'array', items: { $ref: '#/$defs/edit' } } },
    ['path', 'edits'],
    {
      $defs: { edit: object({ oldText: text, newText: text }, ['oldText', 'newText']) },
    },
  ),
  replace: object(
    { filePath: text, oldString: text, newString: text, replaceAll: { type: 'boolean' } },
    ['filePath', 'oldString', 'newString'],
    { additionalProperties: false },
  ),
  web_search: object({ queries: { type: 'array', items: text } }, ['queries']),
  kit_tag: object({ weight: { type: 'float' } }),
  odd: object({ count: { type: 'integer' }, other: { $ref: 'https://example.com/gone' } }),
  any: object({ value: {} }),
}
const toolbox = toolboxOf({ schemas })
const asText = (input) => (typeof input === 'string' ? input : JSON.stringify(input))
const mend = (name, input) => mendCall({ name, arguments: asText(input) }, toolbox)
const mendedTo = (name, input) => ({ call: { name, arguments: asText(input) }, mended: true })
const READ = { path: 'a.txt' }

describe('a call that needs no mending, or allows none', () => {
  it.each([
    ['read', '{ "path" : "\\u0061.txt",\n"limit": 1.0 }'],
    ['read', { path: 'a.txt', file: 'b.txt', max_lines: 1 }],
    ['plan', { owner: null, from: '[1]' }],
    ['any', `{"value":${'['.repeat(200)}${']'.repeat(200)}}`],
    ['read', { path: 'a.txt', limit: 'many' }],
    ['read', { path: 'a.txt', offset: '2', limit: 0 }],
    ['read', { path: 'a.txt', limit: '12345678901234567890' }],
    ['read', { path: { value: 'a.txt' } }],
    ['bash', { command: ['rm', 'a b'] }],
    ['write', { path: 'a', content: ['one', 'two'] }],
    ['write', { path: 'a', content: null }],
    ['web_search', { queries: '["cut' }],
  ])('%s %j comes back byte for byte', (name, input) => {
    expect(mend(name, input)).toEqual({ call: { name, arguments: asText(input) }, mended: false })
  })

  it('comes back byte for byte with any JSON where the schema allows it', () => {
    const property = fc.property(
      fc.jsonValue(),
      fc.string({ unit: 'binary' }),
      fc.nat(2),
      (value, content, indent) => {
        for (const [name, input] of [
          ['any', { value }],
          ['write', { path: 'a', content }],
        ]) {
          const call = { name, arguments: JSON.stringify(input, null, indent) }
          expect(mendCall(call, toolbox)).toEqual({ call, mended: false })
        }
      },
    )
    fc.assert(property, { seed: 12, numRuns: 300 })
  })

  it('gets an empty object for no arguments', () => {
    expect(mend('status', '')).toEqual({ call: { name: 'status', arguments: '{}' }, mended: false })
  })
})

describe('names', () => {
  it.each([
    'functions.read',
    'functions.read:0',
    'default_api:read',
    'functions_read',
    'Read',
    ' read\n',
    'read<|channel|>commentary',
    'readcommentary',
    '<tool_call>\n<function=read',
    '[TOOL_CALLS]read',
    'read()',
  ])('%j is read', (name) => expect(mend(name, READ)).toEqual(mendedTo('read', READ)))

  it('match across separators', () => {
    expect(mend('WebSearch', { queries: [] }).call.name).toBe('web_search')
    expect(mend('kit.tag', {}).call.name).toBe('kit_tag')
  })

  it.each(['', 'reads', 'read_json', 'read file', 'write_to_printer', 'kit.read', 'constructor'])(
    '%j is no tool',
    (name) => {
      expect(mend(name, READ).fault.kind).toBe('unknown tool')
    },
  )

  it('are given with the nearest ones, and without what leaked into them', () => {
    expect(mend('read_file<arg_value>secret', READ).fault.detail).toBe(
      'There is no tool named "read_file" (the nearest on offer: "read").',
    )
    expect(mend('\u001b[2J', READ).fault.detail).toBe('The call names no tool.')
  })

  it('are not guessed between two tools', () => {
    const twins = toolboxOf({ schemas: { Read: object({}) } })
    expect(mendCall({ name: 'READ', arguments: '{}' }, twins).fault.kind).toBe('unknown tool')
  })

  it.each([
    'read<arg_key>path</arg_key><arg_value>a.txt</arg_value>',
    'read(path="a.txt")',
    'read{"path":"a.txt"}',
    '{"name":"read","arguments":{"path":"a.txt"}}',
  ])('may hold the arguments: %s', (name) =>
    expect(mend(name, '{}')).toEqual(mendedTo('read', READ)),
  )
})

describe('arguments', () => {
  it.each([
    JSON.stringify(JSON.stringify(READ)),
    JSON.stringify(JSON.stringify(JSON.stringify(READ))),
    { arguments: READ },
    { input: JSON.stringify(READ) },
    { name: 'read', parameters: READ },
    [READ],
    "{'path': 'a.txt', 'limit': None}",
    '{path: "a.txt",}',
    '{"path": "a.txt"}}\n</tool_call>',
    '```json\n{"path": "a.txt"}\n```',
    '<parameter=path>\na.txt\n</parameter>',
    '<function=read><parameter=path>a.txt</parameter></function>',
    '<arg_key>path</arg_key><arg_value>a.txt</arg_value>',
    '<path>a.txt</path>',
    '{path:<|"|>a.txt<|"|>}',
    'path="a.txt"',
    { file_path: 'a.txt' },
    { ...READ, offset: null, limit: '' },
  ])('%j are read', (input) => expect(mend('read', input)).toEqual(mendedTo('read', READ)))

  it.each([
    ['read', { path: 7, limit: '2' }, { path: '7', limit: 2 }],
    ['bash', { cmd: 'ls', background: 'True' }, { command: 'ls', background: true }],
    [
      'plan',
      { steps: '[{"hours": "1.5"}]', mode: 'Draft' },
      { steps: [{ hours: 1.5 }], mode: 'draft' },
    ],
    ['bash', { command: ['make all'] }, { command: 'make all' }],
    ['web_search', { query: 'a, b' }, { queries: ['a, b'] }],
    ['kit_tag', { weight: '0.5' }, { weight: 0.5 }],
    ['odd', { count: '2', other: 1 }, { count: 2, other: 1 }],
    ['write', '{"path": "a", "content": {"v": 1.10}}', { path: 'a', content: '{"v": 1.10}' }],
    ['write', '{"path": "a", "content": "one\n\ttwo"}', { path: 'a', content: 'one\n\ttwo' }],
    [
      'replace',
      '{"path": "a", "old_str": 1.10, "new_str": false, "replace_all": true}',
      { filePath: 'a', oldString: '1.10', newString: 'false', replaceAll: true },
    ],
    [
      'edit',
      { file_path: 'a', old_string: 'x', new_string: '' },
      { path: 'a', edits: [{ oldText: 'x', newText: '' }] },
    ],
    [
      'edit',
      { path: 'a', edits: { oldString: 80, newString: 443 } },
      { path: 'a', edits: [{ oldText: '80', newText: '443' }] },
    ],
    [
      'bash',
      String.raw`{"command": "grep '\b\d+\.\w' a\nls"}`,
      { command: `${String.raw`grep '\b\d+\.\w' a`}\nls` },
    ],
    ['read', String.raw`{"path": "C:\new\dir"}`, { path: String.raw`C:\new\dir` }],
  ])('of %s: %j', (name, input, mended) =>
    expect(mend(name, input)).toEqual(mendedTo(name, mended)),
  )

  it.each([
    ['read', '', 'missing argument'],
    ['read', { file: 'a', filename: 'b' }, 'missing argument'],
    ['edit', { path: 'a', edits: [{ oldText: 'x' }] }, 'missing argument'],
    ['read', 'a.txt and more', 'unreadable arguments'],
    ['read', '{"path": "a"}{"path": "b"}', 'unreadable arguments'],
    ['read', String.raw`{"path": "src\new\dir"}`, 'unreadable arguments'],
    ['read', '<function=bash><parameter=path>a</parameter></function>', 'unreadable arguments'],
    ['read', '<parameter=path>\na.t', 'cut call'],
    ['read', JSON.stringify('{"path": "a.t'), 'cut call'],
  ])('of %s: %j is a fault', (tool, input, kind) =>
    expect(mend(tool, input).fault).toMatchObject({ kind, tool }),
  )

  it('are named when they are missing', () => {
    expect(mend('write', {}).fault.detail).toBe(
      'The call to "write" lacks the required arguments "path", "content".',
    )
  })

  it('are never completed, wherever they are cut', () => {
    const whole = JSON.stringify({
      steps: [{ title: 'a "}" \\', hours: 12 }],
      owner: null,
      from: 'x',
    })
    for (let end = 1; end < whole.length; end++)
      expect(mend('plan', whole.slice(0, end)).fault.kind).toBe('cut call')
  })
})
