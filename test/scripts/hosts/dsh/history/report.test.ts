import { afterEach, expect, test, vi } from 'vitest'
import { describeOutcome, progressOn } from '../../../../../scripts/hosts/dsh/history/report.ts'

afterEach(() => vi.useRealTimers())

test('a title or ID cannot send control codes to the terminal', () => {
  const faults = [{ id: '\x1b[2J', calls: 2 }]
  expect(describeOutcome({ file: 'f', status: 'broken', title: '标题\n\x1b]0;x', faults })).toBe(
    'broken  标题\uFFFD\uFFFD]0;x\n  2 calls with the ID \uFFFD[2J\n  f',
  )
})

test.each([
  [true, '\r\x1b[KChecked 2 of 9 conversations\r\x1b[K'],
  [false, 'Checked 2 of 9 conversations\n'],
])('progress shows after a second, and is erased only on a terminal (%s)', (isTTY, expected) => {
  vi.useFakeTimers()
  const written = []
  const progress = progressOn({ isTTY, write: (text) => written.push(text) }, 9)
  progress.show(1)
  vi.advanceTimersByTime(1000)
  progress.show(2)
  progress.show(3)
  progress.clear()
  expect(written.join('')).toBe(expected)
})
