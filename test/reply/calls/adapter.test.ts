import { afterEach, expect, test, vi } from 'vitest'
import { request, stream } from '../../../plugin/patch/runtime.ts'
import { switches } from '../../../plugin/switches.ts'
import { chunkOf, fragment } from './host.ts'

afterEach(() => {
  vi.unstubAllEnvs()
  switches().repairOff = false
})

/** A stream that has sent half a call when `then` runs. */
async function* halfACall(then = () => {}) {
  yield chunkOf({ tool_calls: [fragment(0, 'x', 'read', '{"p":"a')] })
  then()
}

async function drain(chunks) {
  const seen = []
  for await (const chunk of chunks) seen.push(chunk)
  return seen
}

test('loading the patch tells the plugin not to repair as well', () => {
  expect(switches().adapterLoaded).toBe(true)
})

test('a stream that ends inside a call fails', async () => {
  await expect(drain(stream(halfACall()))).rejects.toThrow('cut short')
})

test("the stream's own error passes on unchanged", async () => {
  const error = new Error('terminated')
  const chunks = halfACall(() => {
    throw error
  })
  await expect(drain(stream(chunks))).rejects.toBe(error)
})

test('an abort is not reported as a cut call', async () => {
  const controller = new AbortController()
  const chunks = halfACall(() => controller.abort())
  expect(await drain(stream(Object.assign(chunks, { controller })))).toHaveLength(1)
})

test('a reader that stops early closes the stream', async () => {
  const chunks = halfACall()
  const close = vi.spyOn(chunks, 'return')
  for await (const _chunk of stream(chunks)) break
  expect(close).toHaveBeenCalledOnce()
})

test.each([
  ['TOOLCALL_GUARD=off', () => vi.stubEnv('TOOLCALL_GUARD', 'off')],
  ["the plugin's setting", () => Object.assign(switches(), { repairOff: true })],
])('%s leaves requests and streams alone', (_name, turnOff) => {
  const params = { messages: [{ tool_calls: [{ id: 'x' }, { id: 'x' }] }] }
  const chunks = halfACall()
  expect(request(params)).not.toEqual(params)
  turnOff()
  expect(request(params)).toBe(params)
  expect(stream(chunks)).toBe(chunks)
})
