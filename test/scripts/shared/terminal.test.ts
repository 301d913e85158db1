import { expect, test } from 'vitest'
import { clip, widthOf, wrap } from '../../../scripts/shared/terminal.ts'

const FAMILY = '👨‍👩‍👧‍👦'

test('text is measured and cut by what a terminal shows', () => {
  expect([FAMILY, '模型', 'e\u0301'].map(widthOf)).toEqual([2, 4, 1])
  expect(clip(FAMILY.repeat(4), 8)).toBe(FAMILY.repeat(4))
  expect(clip(FAMILY.repeat(5), 8)).toBe(`${FAMILY.repeat(2)}...`)
})

test('a long path stays on one line, and later lines keep the indent', () => {
  const path = `/${'folder/'.repeat(20)}`
  expect(wrap(`See ${path} now`, '-> ')).toEqual(['-> See', `   ${path}`, '   now'])
})

test('a path that is not in composed form is printed as it is', () => {
  expect(wrap('See /home/rene\u0301/config')).toEqual(['See /home/rene\u0301/config'])
})
