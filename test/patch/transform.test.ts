import fc from 'fast-check'
import { expect, test } from 'vitest'
import { runtimeText } from '../../plugin/patch/inspect.ts'
import { readStamp, sha256 } from '../../plugin/patch/stamp.ts'
import { transform } from '../../plugin/patch/transform.ts'
import { ADAPTER } from '../support/adapter.ts'

const RUNTIME = 'var __toolcallGuard = {}'

test('only the two anchors change, and every line keeps its number', () => {
  const patched = transform(ADAPTER, RUNTIME).split('\n')
  const changed = ADAPTER.split('\n').flatMap((line, i) =>
    line === patched[i] ? [] : patched[i].trim(),
  )
  expect(changed).toEqual([
    '.create(__toolcallGuard.request(params), {})',
    'for await (const chunk of __toolcallGuard.stream(reply)) {',
  ])
})

test('the patched module needs no import to give each response its own IDs', async () => {
  const { run } = await import(
    `data:text/javascript;base64,${Buffer.from(transform(ADAPTER, runtimeText())).toString('base64')}`
  )
  const call = { index: 0, id: 'call_0', function: { name: 'read', arguments: '{}' } }
  const chunk = () => ({
    choices: [{ delta: { tool_calls: [structuredClone(call)] }, finish_reason: 'tool_calls' }],
  })
  const client = {
    chat: { completions: { create: () => ({ withResponse: () => ({ data: [chunk()] }) }) } },
  }
  const ids = [...(await run(client, { messages: [] })), ...(await run(client, { messages: [] }))]
  expect(ids).toEqual([expect.stringMatching(/.call_0$/), expect.stringMatching(/.call_0$/)])
  expect(ids[0]).not.toBe(ids[1])
})

test('the stamp holds the hashes of the runtime and of the original', () => {
  expect(readStamp(transform(ADAPTER, RUNTIME)).stamp).toMatchObject({
    version: 1,
    runtime: sha256(RUNTIME),
    original: sha256(ADAPTER),
  })
})

test.each([
  ['no request', ADAPTER.replace('.create(params, {})', '.list(params)'), /"request".* 0 times/],
  [
    'a spread request',
    ADAPTER.replace('.create(params, {})', '.create(...params)'),
    /"request".* 0 times/,
  ],
  [
    'two requests',
    `${ADAPTER}\nconst again = (c) => c.chat.completions.create({})`,
    /"request".* 2 times/,
  ],
  ['no loop', ADAPTER.replace('    for await', '    for'), /"stream".* 0 times/],
  [
    'a loop over something else',
    ADAPTER.replace('of reply) {', 'of params) {'),
    /"stream".* 0 times/,
  ],
  [
    'two loops',
    ADAPTER.replace('return ids', 'for await (const c of reply);'),
    /"stream".* 2 times/,
  ],
  ['no text', '', /"request".* 0 times/],
  ['its end cut off', ADAPTER.slice(0, -60), /not valid JavaScript.*\(\d+:\d+\)/],
])('an adapter with %s is refused, with the cause', (_name, text, cause) => {
  expect(() => transform(text, RUNTIME)).toThrow(cause)
})

test('a loop over another stream is no anchor, and is left alone', () => {
  const other = 'async function drain(lines) { for await (const line of lines); }\n'
  expect(transform(other + ADAPTER, RUNTIME).startsWith(other)).toBe(true)
})

test('a request in parentheses stays one argument', () => {
  expect(transform(ADAPTER.replace('(params, {})', '((0, params), {})'), RUNTIME)).toContain(
    'request((0, params)), {})',
  )
})

test('a result that does not parse is never returned', () => {
  expect(() => transform(`let __toolcallGuard\n${ADAPTER}`, RUNTIME)).toThrow(
    'not valid JavaScript',
  )
})

test('whatever the layout and comments, the original comes back exactly', () => {
  const comment = fc.string({ unit: 'grapheme' }).map((text) => `/*${text.replaceAll('*', '')}*/`)
  const gap = fc.oneof(
    fc.constantFrom('\n', '\r\n', '\n\t', '\n// toolcall-guard patch {}\n'),
    comment.map((c) => `\n${c}`),
  )
  const lines = ADAPTER.split('\n')
  fc.assert(
    fc.property(
      fc.constantFrom('', '\uFEFF'),
      fc.array(gap, { minLength: lines.length }),
      (bom, gaps) => {
        const text = bom + lines.map((line, i) => line + gaps[i]).join('')
        expect(readStamp(transform(text, RUNTIME)).original).toBe(text)
      },
    ),
    { seed: 1 },
  )
})

test('text that was changed or added anywhere before or after the stamp voids it', () => {
  const patched = transform(ADAPTER, RUNTIME)
  const stampAt = patched.lastIndexOf('// toolcall-guard')
  for (let at = 0; at < stampAt; at++)
    expect(readStamp(`${patched.slice(0, at)}§${patched.slice(at + 1)}`)).toBeUndefined()
  expect(readStamp(`${patched}console.log(1)\n`)).toBeUndefined()
})
