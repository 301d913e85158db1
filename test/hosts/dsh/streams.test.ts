import { expect, test } from 'vitest'
import { withPlainError } from '../../../plugin/hosts/dsh/streams.ts'
import { errorBody } from '../../../plugin/protocol/error-response.ts'

const failing = (message) =>
  Object.freeze({ type: 'finish', reason: { kind: 'error', failure: { message, code: 'X' } } })
const SENTENCE = 'toolcall-guard: nothing was sent. Set {"window": 8192}.'

test.each([
  ['as JSON', `400: ${JSON.stringify(JSON.parse(errorBody(SENTENCE)).error)}`],
  ['after its status', `400 ${SENTENCE}`],
])('our own error, reported %s, becomes its sentence', (_name, reported) => {
  expect(withPlainError(failing(reported))).toEqual(failing(SENTENCE))
})

test.each([failing('400: {"message":"no such model"}'), failing('{'), { type: 'text-delta' }])(
  'anything else passes as it is',
  (chunk) => {
    expect(withPlainError(chunk)).toBe(chunk)
  },
)
