import fc from 'fast-check'
import { expect, it } from 'vitest'
import { DIALECTS, read } from './support.ts'

const RUNS = { seed: 12, numRuns: 600 }
const AWKWARD = [...'ab1 \n\t"\'\\{}[]()<>,:=`|é😀', '\r\n', '```', '</b>', '&amp;', 'null', '\\n']

const sizes = fc.array(fc.integer({ min: 1, max: 24 }), { minLength: 1, maxLength: 6 })
const dialect = fc.constantFrom(...Object.values(DIALECTS))
const content = fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 40, size: 'max' })
const call = fc
  .tuple(dialect, content)
  .map(([write, content]) => write('write', { path: 'a.txt', content }))

it('gives text values byte for byte, at any split', () => {
  const property = fc.property(dialect, content, sizes, (write, content, sizes) => {
    const input = { path: 'a.txt', content }
    expect(read(write('write', input), { sizes })).toEqual({ shown: '', calls: [['write', input]] })
  })
  fc.assert(property, RUNS)
})

it('reads any mix of prose and broken markup the same at any split, and loses no prose', () => {
  const fragment = fc
    .tuple(call, fc.nat(200), fc.nat(200))
    .map(([text, from, length]) => text.slice(from, from + length))
  const prose = fc.constantFrom(
    'Let me look.',
    'For example:',
    'Done.',
    '\n',
    '\n\n',
    '`',
    '```\n',
    '<think>',
    '</think>',
    '> ',
    '    ',
  )
  const reply = fc
    .array(fc.oneof(call, fragment, prose, prose), { maxLength: 6 })
    .map((parts) => parts.join(''))
  const property = fc.property(reply, sizes, fc.boolean(), (reply, sizes, cut) => {
    const whole = read(reply, { cut })
    expect(read(reply, { sizes, cut })).toEqual(whole)
    if (whole.calls.length === 0 && !whole.fault) expect(whole.shown).toBe(reply)
  })
  fc.assert(property, { ...RUNS, numRuns: 2000 })
})

it('never runs a call that is cut inside a value, whatever the server says', () => {
  const property = fc.property(
    dialect,
    content,
    fc.nat(),
    fc.boolean(),
    (write, content, place, cut) => {
      const text = write('write', { path: 'a.txt', content: `FIRST${content}LAST` })
      const start = text.indexOf('FIRST')
      const end = start + (place % (text.indexOf('LAST', start) + 'LAST'.length - start + 1))
      const { calls, fault } = read(text.slice(0, end), { cut })
      expect([calls, fault?.kind]).toEqual([[], 'cut call'])
    },
  )
  fc.assert(property, RUNS)
})

it('runs an interrupted call either whole or not at all', () => {
  const input = { path: 'a.txt', offset: 10, limit: 25 }
  for (const write of Object.values(DIALECTS)) {
    const text = write('read', input)
    for (let end = 1; end < text.length; end++) {
      const { calls } = read(text.slice(0, end), { cut: true })
      expect(calls).toEqual(calls.length > 0 ? [['read', input]] : [])
    }
  }
})

it('shows a quoted call whole, and neither runs it nor warns', () => {
  const quoting = fc.constantFrom(
    (text) => `Sure.\n\n\`\`\`\`xml\n${text}\n\`\`\`\``,
    (text) => `\`\`\`\`\n${text}\n\`\`\`\`\nAll right.`,
    (text) => `Sure.\n~~~\n${text}\n~~~\nAll right.`,
    (text) => `Sure: \`${text}\``,
    (text) => `\`${text}\` All right.`,
    (text) => `Sure.\n\n${text.replace(/^/gm, '> ')}`,
    (text) => `Sure.\n\n${text.replace(/^/gm, '    ')}`,
    (text) => `A model would write ${text} to save a file.`,
    (text) => `The format is:\n\n${text}`,
    (text) => `${text}\n\nThat is how a file is saved.`,
  )
  const property = fc.property(call, quoting, sizes, (text, quote, sizes) => {
    expect(read(quote(text), { sizes })).toEqual({ shown: quote(text), calls: [] })
  })
  fc.assert(property, { ...RUNS, numRuns: 1500 })
})
