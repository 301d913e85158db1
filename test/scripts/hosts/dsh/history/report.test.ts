import { expect, test } from 'vitest'
import { describeOutcome } from '../../../../../scripts/hosts/dsh/history/report.ts'

test('a title or ID cannot send control codes to the terminal', () => {
  const faults = [{ id: '\x1b[2J', calls: 2 }]
  expect(describeOutcome({ file: 'f', status: 'broken', title: '标题\n\x1b]0;x', faults })).toBe(
    'broken  标题\uFFFD\uFFFD]0;x\n  2 calls with the ID \uFFFD[2J\n  f',
  )
})
