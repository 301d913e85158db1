import { diffChars } from 'diff'
import fc from 'fast-check'
import { parse as parseJsonc } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { parse, stringify } from 'yaml'
import { setInJson } from '../../../scripts/shared/edit/json.ts'
import { changeSettings, undoEdits } from '../../../scripts/shared/edit/settings.ts'
import { setInYaml } from '../../../scripts/shared/edit/yaml.ts'
import { scratchHome, snapshot } from '../setup/home.ts'

const key = fc.constantFrom('a', 'b', 'qwen3:8b', '模型', 'x y')
const scalar = fc.oneof(
  fc.nat(),
  fc.constantFrom('', 'a, b', '# no', 'true', '8192', 'two\nlines', '[x]', 'a: b'),
)
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie('tree'), { maxLength: 3 }),
    fc.dictionary(key, tie('tree'), { maxKeys: 3, noNullPrototype: true }),
  ),
}))
const document = fc.dictionary(key, tree, { minKeys: 1, noNullPrototype: true })

/** Every path that exists, and a new entry in every object and list. */
function pathsIn(value, path = []) {
  if (typeof value !== 'object') return []
  const keys = Array.isArray(value)
    ? [...value.keys(), value.length]
    : [...Object.keys(value), 'new']
  return keys.flatMap((own) => [[...path, own], ...pathsIn(value[own], [...path, own])])
}

const FORMATS = {
  'JSON on one line': [(value) => JSON.stringify(value), setInJson, parseJsonc],
  'JSON with tabs, CRLF and comments': [
    (value) => JSON.stringify(value, null, '\t').replaceAll('\n', ' // note\r\n'),
    setInJson,
    parseJsonc,
  ],
  'YAML in blocks': [
    (value) => `# note\n${stringify(value, { indent: 4 })}# end\n`,
    setInYaml,
    parse,
  ],
  'YAML with CRLF and unindented lists': [
    (value) => stringify(value, { indentSeq: false }).replaceAll('\n', '\r\n'),
    setInYaml,
    parse,
  ],
  'YAML in flow': [(value) => stringify(value, { collectionStyle: 'flow' }), setInYaml, parse],
}

test.each(Object.keys(FORMATS))('%s: one value changes, and adding one removes no text', (name) => {
  const [write, set, read] = FORMATS[name]
  fc.assert(
    fc.property(document, fc.nat(), tree, (before, choice, value) => {
      const paths = pathsIn(before)
      const path = paths[choice % paths.length]
      const expected = structuredClone(before)
      const parent = path.slice(0, -1).reduce((inner, own) => inner[own], expected)
      const isNew = !(path.at(-1) in parent)
      parent[path.at(-1)] = value
      const after = set(write(before), path, value)
      expect(read(after), after).toEqual(expected)
      if (isNew)
        expect(diffChars(write(before), after).filter(({ removed }) => removed)).toEqual([])
    }),
    { seed: 1, numRuns: 400 },
  )
})

test.each([
  [
    'a.jsonc',
    '\uFEFF{\r\n\t"a": 1, // one\r\n}',
    ['b'],
    '\uFEFF{\r\n\t"a": 1, // one\r\n\t"b": 2,\r\n}',
  ],
  ['a.jsonc', '{\n  "a": 1 /* one */\n}', ['b'], '{\n  "a": 1, /* one */\n  "b": 2\n}'],
  ['a.jsonc', '// none', ['b'], '// none\n{\n  "b": 2\n}\n'],
  ['a.yaml', '\uFEFFa: 1 # one\r\n\r\n# end', ['b'], '\uFEFFa: 1 # one\r\nb: 2\r\n\r\n# end'],
  ['a.yaml', 'a: # blank\nc: !!js f()\n', ['a', 'b'], 'a: { b: 2 } # blank\nc: !!js f()\n'],
  ['a.yaml', 'a:\nc: 1\n', ['a'], 'a: 2\nc: 1\n'],
  ['a.yaml', '# none\n[]\n', [0, 'b'], '# none\n[{ b: 2 }]\n'],
])('%s that reads %j is edited in its own style, and comes back', (name, before, path, after) => {
  const { write, read } = scratchHome()
  const edits = changeSettings([{ file: write(name, before), path, value: 2 }])
  expect(read(name)).toBe(after)
  undoEdits(JSON.parse(JSON.stringify(edits)))
  expect(read(name)).toBe(before)
})

test('undoing keeps later edits elsewhere, and refuses to guess at one in the same place', () => {
  const { write, read } = scratchHome()
  const file = write('a.yaml', 'a: 1\nb: 1\nc: 1\nd: 1\n')
  const edits = changeSettings([{ file, path: ['d'], value: 2 }])
  write('a.yaml', 'a: 1\nb: 1\nc: 1\nd: 3\n')
  expect(() => undoEdits(edits)).toThrow('has since been edited')
  write('a.yaml', '# mine\na: 5\nb: 1\nc: 1\nd: 2\n')
  undoEdits(edits)
  expect(read('a.yaml')).toBe('# mine\na: 5\nb: 1\nc: 1\nd: 1\n')
})

test.each([
  ['b.json', '{"a": }', 'does not parse'],
  ['b.json', Buffer.from('{"\xd6\xd0": 1}', 'latin1'), 'not UTF-8'],
  ['b.yaml', 'base: &base { c: 1 }\na: *base\n', 'is an alias'],
])('nothing is written when %s cannot be changed (%#)', (name, content, cause) => {
  const { home, write } = scratchHome()
  const files = [write('a.json', '{}'), write(name, content)]
  const before = snapshot(home)
  expect(() => changeSettings(files.map((file) => ({ file, path: ['a', 'b'], value: 2 })))).toThrow(
    cause,
  )
  expect(snapshot(home)).toEqual(before)
})
