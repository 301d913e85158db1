import { describe, expect, it } from 'vitest'
import { wilson } from '../statistics.ts'
import { report } from './report.ts'
import type { Trial } from './trials.ts'

const trial = (fields: Partial<Trial>): Trial => ({
  host: 'dsh',
  half: 'held-out',
  task: 'a',
  arm: 'guarded',
  window: 4096,
  whole: true,
  verdict: 'success',
  ...fields,
})

describe('wilson', () => {
  it.each([
    [81, 263, 0.2553, 0.3662],
    [0, 20, 0, 0.1611],
    [1, 29, 0.0061, 0.1718],
    [20, 20, 0.8389, 1],
  ])('bounds %i of %i', (successes, trials, low, high) => {
    expect(wilson(successes, trials)).toEqual([expect.closeTo(low, 4), expect.closeTo(high, 4)])
  })
})

describe('report', () => {
  it('counts a reply at every stage that it passed, and takes the median of those timed', () => {
    const table = report([
      trial({ firstTokenSeconds: 10 }),
      trial({ verdict: 'wrong answer', firstTokenSeconds: 2 }),
      trial({ verdict: 'invalid', firstTokenSeconds: 3 }),
      trial({ verdict: 'no call', whole: false }),
    ])
    expect(table).toContain('| guarded | 4096 | 3/4 | 3/4 | 2/4 | 1/4 | 5-70% | 3.0 s (n=3) |')
  })

  it('keeps hosts and halves apart', () => {
    const text = report([trial({}), trial({ half: 'tuning' }), trial({ host: 'opencode' })])
    expect(text.match(/^## .*/gm)).toEqual([
      '## Next replies: dsh, held-out half',
      '## Next replies: dsh, tuning half',
      '## Next replies: opencode, held-out half',
    ])
  })

  it('says when the large window gave no right call, whatever the plain answers were', () => {
    const answered = trial({ arm: 'stock, large', reply: { role: 'assistant', content: '13' } })
    const called = trial({
      arm: 'stock, large',
      reply: { role: 'assistant', tool_calls: [{ id: 'a' }] },
    })
    expect(report([answered])).toContain('no baseline')
    expect(report([answered, called])).not.toContain('no baseline')
  })

  it('says when a prompt overflowed where it should not, or replies were capped', () => {
    const text = report([
      trial({ arm: 'stock, large', whole: false, finish: 'length' }),
      trial({ whole: false }),
    ])
    expect(text).toContain('overflowed the large window too: 1.')
    expect(text).toContain('the plugin did not fit: 1.')
    expect(text).toContain('reached the token cap: 1.')
  })
})
