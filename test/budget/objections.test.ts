import { describe, expect, test } from 'vitest'
import { dshProfile } from '../../plugin/hosts/dsh/profile.ts'
import { openCodeProfile } from '../../plugin/hosts/opencode/profile.ts'
import { piProfile } from '../../plugin/hosts/pi/profile.ts'
import {
  budgetWith,
  COUNTERS,
  called,
  numbered,
  prose,
  reads,
  requestOf,
  shown,
  tokensOf,
  tool,
  user,
} from './requests.ts'

const TASK = user('Rename the module.')
const OLD = 'export const port30 = find(30)'

/** Fits one request again and again, as the retries of a step do. */
function retries(request, window, { profile = dshProfile, ...conditions } = {}) {
  const budget = budgetWith({}, profile)
  return (correction?, next = request) =>
    budget.fit(next, { window, count: COUNTERS.exact, correction, ...conditions })
}
const startOf = ({ request }) => JSON.stringify([request.tools, request.messages]).slice(0, -4)

describe('a change to a file', () => {
  const file = (count) => called('read', { file_path: '/srv/shop/net.ts' }, numbered(count, 'port'))
  const edit = { file_path: 'net.ts', old_string: OLD, new_string: '' }

  test.each([
    [dshProfile, 'edit', edit],
    [dshProfile, 'write', { file_path: './net.ts', content: '' }],
    [piProfile, 'edit', { path: 'net.ts', edits: [{ oldText: OLD, newText: '' }] }],
    [
      openCodeProfile,
      'apply_patch',
      { patchText: `*** Begin Patch\n*** Update File: net.ts\n@@\n-${OLD}\n*** End Patch\n` },
    ],
  ])('whose text was evicted waits until the text is back: %#', async (profile, name, input) => {
    const refit = retries(requestOf([TASK, ...file(60), ...reads(12)]), 8192, { profile })
    const first = await refit()
    expect(shown(first.request)).not.toContain(OLD)
    const note = first.objectTo(name, input)
    expect(first.objectTo(name, input)).toBe(note)
    const second = await refit({ note })
    expect(shown(second.request)).toContain(numbered(60, 'port'))
    expect(shown(second.request).endsWith(note)).toBe(true)
    expect(startOf(second).startsWith(startOf(first))).toBe(true)
    expect(second.objectTo(name, input)).toBeUndefined()
  })

  test('finds the text still there at the next step, but not the note', async () => {
    const messages = [TASK, ...file(60), ...reads(12)]
    const refit = retries(requestOf(messages), 8192)
    const note = (await refit()).objectTo('edit', edit)
    await refit({ note })
    const next = await refit(
      undefined,
      requestOf([...messages, ...called('edit', edit, 'Updated.')]),
    )
    expect(shown(next.request)).not.toContain(note)
    expect(next.objectTo('edit', { ...edit, old_string: 'port31' })).toBeUndefined()
  })

  test('passes when the model sees the text, or never had it', async () => {
    const { objectTo } = await retries(requestOf([TASK, ...reads(12), ...file(2000)]), 4096)()
    expect(objectTo('edit', { ...edit, old_string: 'const port3 = find(3)' })).toBeUndefined()
    expect(objectTo('write', { file_path: 'new.ts', content: '' })).toBeUndefined()
    expect(objectTo('read', { file_path: 's0-0.ts' })).toBeUndefined()
  })

  test('that cannot fit is shown round the edit, and objected to only once', async () => {
    const refit = retries(requestOf([TASK, ...file(2000)]), 4096)
    const far = { ...edit, old_string: 'export const port1200 = find(1200)' }
    const second = await refit({ note: (await refit()).objectTo('edit', far) })
    expect(shown(second.request)).toContain(`1201: ${far.old_string}\n1202: `)
    expect(second.objectTo('write', { file_path: 'net.ts', content: '' })).toBeUndefined()
  })

  test('is shown with the edits made since it was read', async () => {
    const earlier = called(
      'edit',
      { ...edit, old_string: 'port7 ', new_string: 'gate7 ' },
      'Updated.',
    )
    const refit = retries(requestOf([TASK, ...file(60), ...earlier, ...reads(12)]), 8192)
    const { request } = await refit({ note: (await refit()).objectTo('edit', edit) })
    expect(request.messages.at(-1).content).toMatch(
      /port59.*since replaced this:\]\nport7 \n.*gate7/s,
    )
  })
})

describe('a deferred tool', () => {
  const tools = (count) => [
    tool('read'),
    ...Array.from({ length: count }, (_, n) => tool(`db${n % 3}_op${n}`)),
  ]
  const names = ({ request }) => request.tools.map((each) => each.function.name)

  test.each([
    ['db1_op13', { path: 'a' }],
    ['more_tools', { name: 'db1_op13' }],
  ])('is shown whole after a call of %s, which does not run', async (name, input) => {
    const refit = retries(requestOf([TASK], tools(30)), 4096)
    const first = await refit()
    expect(names(first)).not.toContain('db1_op13')
    const second = await refit({ note: first.objectTo(name, input) })
    expect(second.request.tools).toContainEqual(tool('db1_op13'))
    expect(second.objectTo('db1_op13', {})).toBeUndefined()
  })

  test('among a thousand is found through its family', async () => {
    const first = await retries(requestOf([TASK], tools(1000)), 4096)()
    expect(first.request.tools.at(-1).function.description).toMatch(/db1_\* \(\d+ tools\)/)
    expect(first.objectTo('more_tools', { name: 'db1_*' })).toContain('db1_op13')
    expect(first.objectTo('more_tools', { name: 'other' })).toBeUndefined()
  })

  test('that cannot fit is objected to only once', async () => {
    const huge = tool('db_huge')
    huge.function.parameters.properties.mode.enum = prose(900).split(' ')
    const refit = retries(requestOf([TASK], [tool('read'), huge]), 4096)
    const second = await refit({ note: (await refit()).objectTo('db_huge', {}) })
    expect(names(second)).toEqual(['read', 'more_tools'])
    expect(second.objectTo('db_huge', {})).toBeUndefined()
    expect(second.objectTo('more_tools', { name: 'db_huge' })).toMatch(/no room/)
  })
})

describe('a correction', () => {
  const note =
    'Your reply was empty. Call a tool, or answer the user in plain words, and do it now.'

  test.each([1, 2000])(
    'ends the request, is counted and changes nothing before it (%i lines)',
    async (count) => {
      const refit = retries(requestOf([TASK, ...reads(3, count)]), 4096)
      const [first, second, third] = [await refit(), await refit({ note }), await refit()]
      expect(shown(second.request)).toBe(`${shown(first.request)}\n\n${note}`)
      expect(tokensOf(second.request) + second.request.max_tokens).toBe(4096)
      expect(third.request).toEqual(first.request)
    },
  )

  test('can make much more room for the reply', async () => {
    const refit = retries(requestOf([TASK, ...reads(1, 2000)]), 8192)
    const caps = [await refit(), await refit({ note, moreRoom: true })].map(
      ({ request }) => request.max_tokens,
    )
    expect(caps[1]).toBeGreaterThan(1.5 * caps[0])
  })

  test("passes the host's cap, but not the user's", async () => {
    const request = { ...requestOf([TASK]), max_completion_tokens: 300 }
    const capWith = async (replyCap) =>
      (await retries(request, 8192, { replyCap })({ note, moreRoom: true })).request.max_tokens
    expect(await capWith(undefined)).toBeGreaterThan(4000)
    expect(await capWith(300)).toBe(300)
  })
})
