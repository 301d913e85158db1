import { describe, expect, it } from 'vitest'
import { mendCall } from '../../../plugin/reply/mending/mend.ts'
import { hermes, object, read, text, toolboxOf } from '../text-calls/support.ts'

const change = { old_string: text, new_string: text }
const schemas = { edit: object({ file_path: text, ...change }, ['file_path']) }
const COLOURS = ['red', '', '  green', 'blue']

const numbered = (lines, margin = (line) => `${line}: `) =>
  lines.map((line, index) => margin(index + 1) + line).join('\n')
const output = (content) => ({ role: 'tool', content })
const listing = (lines, file = 'n.txt') =>
  output(`Lines of ${file}, from the top\n${numbered(lines)}\n\n(End)`)

const plainRead = (content, input = {}) => [
  {
    role: 'assistant',
    tool_calls: [
      {
        id: 'a',
        function: { name: 'read', arguments: JSON.stringify({ path: 'n.txt', ...input }) },
      },
    ],
  },
  { ...output(content), tool_call_id: 'a' },
]

function edit(old_string, new_string, messages) {
  const input = JSON.stringify({ file_path: '/srv/shop/n.txt', old_string, new_string })
  const { call } = mendCall({ name: 'edit', arguments: input }, toolboxOf({ schemas, messages }))
  return Object.values(JSON.parse(call.arguments)).slice(1)
}

describe('numbers copied from a read', () => {
  it.each([
    ['3:   green', '  teal', '  green', '  teal'],
    ['1: red\n2:\n3:   green', '1: pink\n2: \n3: x\n4: y', 'red\n\n  green', 'pink\n\nx\ny'],
    ['green\n4: blue\n', 'teal\n4: navy\n', 'green\nblue\n', 'teal\nnavy\n'],
    ['4: blue', '4: blue\n404: gone', 'blue', 'blue\n404: gone'],
  ])('are taken out of %j and %j', (oldText, newText, ...mended) => {
    expect(edit(oldText, newText, [listing(COLOURS)])).toEqual(mended)
  })

  it('are taken out in the padded form', () => {
    const padded = output(
      `<path>/srv/shop/n.txt</path>\n${numbered(COLOURS, (line) => `     ${line}  `)}`,
    )
    expect(edit('     3    green', '     3    teal', [padded])).toEqual(['  green', '  teal'])
  })

  it('are taken out when a read with no numbers has that line at that place', () => {
    expect(edit('2: green', 'teal', plainRead('red\ngreen\n'))).toEqual(['green', 'teal'])
    expect(edit('8: green', '8: teal', plainRead('red\ngreen\n', { offset: 7 }))).toEqual([
      'green',
      'teal',
    ])
  })

  it("leave the file's own numbers beneath them", () => {
    expect(edit('1: 1: wash', '1: 1: rinse', [listing(['1: wash'])])).toEqual([
      '1: wash',
      '1: rinse',
    ])
  })

  it('are taken out of a list of edits, and of a call written as text', () => {
    const edits = { type: 'array', items: object(change) }
    const request = {
      schemas: { edit: object({ path: text, edits }) },
      messages: [listing(COLOURS)],
    }
    const input = (old_string) => ({ path: 'n.txt', edits: [{ old_string, new_string: 'x' }] })
    expect(read(hermes('edit', input('1: red')), request).calls).toEqual([['edit', input('red')]])
  })
})

describe('numbers stay', () => {
  const numbering = JSON.stringify({ file_path: 'n.txt', content: '1: red\n' })

  it.each([
    ['with no read', []],
    ["when they are the file's own", [listing(['1: red', '2: blue'])]],
    ['when the file has the numbered text elsewhere', [listing(['red', '1: red'])]],
    ['when the read adds no numbers', plainRead('1: red\n2: blue\n')],
    ['when such a file has a title', plainRead('Colours\n1: red\n')],
    ['when such a read was of another file', plainRead('red', { path: 'm.txt' })],
    ['when another file was read', [listing(COLOURS, 'an.txt')]],
    ['when the line has another number', [listing(['blue', 'red'])]],
    ['when a newer read shows them', [listing(COLOURS), listing(['1: red'])]],
    [
      'when the model has since written them',
      [
        listing(COLOURS),
        { role: 'assistant', tool_calls: [{ function: { name: 'write', arguments: numbering } }] },
      ],
    ],
  ])('%s', (_, messages) => {
    expect(edit('1: red', '1: pink', messages)).toEqual(['1: red', '1: pink'])
  })

  it('when only the new text has them', () => {
    expect(edit('red', '1: red', [listing(COLOURS)])).toEqual(['red', '1: red'])
  })
})
