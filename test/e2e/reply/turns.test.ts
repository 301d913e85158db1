/** What one listed turn cannot show: time, aborts, approvals, later turns and a real server. */
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { textOf } from '../../../plugin/protocol/chat.ts'
import { callTool, say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { chunkOf, fragment } from '../../reply/calls/host.ts'
import { DONE, event } from '../../reply/guarded.ts'
import { DSH } from '../../support/dsh.ts'
import { HOSTS } from '../../support/hosts.ts'
import { OPENCODE, OPENCODE_2 } from '../../support/opencode.ts'
import { PI } from '../../support/pi.ts'
import { createSandbox, waitFor } from '../../support/sandbox.ts'
import { openSession } from '../../support/sessions.ts'

/** `script` also gets the number of the request, from 1. */
async function serve(script) {
  const chats = []
  const server = await startScriptedServer((request, response) =>
    request.tools?.length ? script(request, chats.push(request), response) : say('A title'),
  )
  onTestFinished(server.close)
  return { url: server.url, chats, box: createSandbox() }
}

const writing = (host, box, file, content) => ({ ...host.pathArgument(box, file), content })

describe.each(HOSTS)('$name', (host) => {
  test('runs a whole call once, and has the model redo the cut one after it', async () => {
    const { url, box, chats } = await serve((_request, nth) => {
      const input = JSON.stringify(writing(host, box, 'out.txt', 'all of it'))
      const read = fragment(0, 'call_0', 'read', JSON.stringify(host.pathArgument(box, 'a.txt')))
      const cut = {
        deltas: [{ tool_calls: [read, fragment(1, 'call_1', 'write', input.slice(0, -6))] }],
        finish: 'length',
      }
      return [cut, callTool('write', JSON.parse(input))][nth - 1] ?? say('Finished.')
    })
    box.write('a.txt', 'BODY')
    await host.configure(box, { url })('Work.')
    expect(textOf(chats[1].messages.at(-1))).toMatch(/"write" was cut short/)
    const history = JSON.stringify(chats[2].messages)
    expect([history.match(/BODY/g).length, history.includes('cut short')]).toEqual([1, false])
    expect(readFileSync(join(box.work, 'out.txt'), 'utf8')).toBe('all of it')
  })

  test('stops a retry when the user aborts, and says why each later turn ends', async () => {
    let retry: { closed: boolean } | undefined
    const { url, box, chats } = await serve((request, nth, response) => {
      if (nth === 2) retry = response
      else if (JSON.stringify(request.messages).includes('Fourth.')) return say('Finished.')
      else return { deltas: [], finish: nth > 5 ? 'stop' : 'length' }
    })
    const session = await openSession(host, box, { url })
    onTestFinished(session.close)
    await (host === PI
      ? session.ask('prompt', { message: 'First.' })
      : session.send('First.', 'First.'))
    await waitFor('the retry', () => retry)
    await session.abort()
    await waitFor('the retry to be dropped', () => retry.closed)
    expect(chats).toHaveLength(2)
    await session.send('Second.', 'The reply was cut short')
    await session.send('Third.', 'The reply was empty')
    await session.send('Fourth.', 'Finished.')
    expect(chats).toHaveLength(9)
  })
})

test.each([OPENCODE_2, OPENCODE])("a rescued call meets $name's own permissions", async (host) => {
  const { url, box, chats } = await serve((_request, nth) => {
    const call = { name: 'write', arguments: writing(host, box, 'locked.txt', 'new') }
    return say(nth === 1 ? `<tool_call>${JSON.stringify(call)}</tool_call>` : 'Finished.')
  })
  box.write(
    'opencode.json',
    JSON.stringify({ permission: { edit: { '*': 'allow', '*locked.txt': 'deny' } } }),
  )
  await host.configure(box, { url })('Work.')
  expect(chats[1].messages.at(-1).role).toBe('tool')
  expect(existsSync(join(box.work, 'locked.txt'))).toBe(false)
})

test.each(['parsed', 'text'])("a slow %s call does not trip DSH's idle timeout", async (form) => {
  const content = 'line\n'.repeat(40)
  const { url, box, chats } = await serve(async (_request, nth, response) => {
    if (nth > 1) return say('Finished.')
    const input = JSON.stringify(writing(DSH, box, 'out.txt', content))
    const text =
      form === 'text' ? `<tool_call>{"name":"write","arguments":${input}}</tool_call>` : input
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const pieces = text.match(/.{1,8}/g)
    for (const piece of pieces) {
      response.write(
        event(
          chunkOf(
            form === 'text'
              ? { content: piece }
              : { tool_calls: [fragment(0, 'call_0', 'write', piece)] },
          ),
        ),
      )
      await sleep(9000 / pieces.length)
    }
    response.end(event(chunkOf({}, 'stop')) + DONE)
  })
  const run = DSH.configure(box, { url })
  const settings = join(box.dshHome, 'cordis.patch.yml')
  const impatient = readFileSync(settings, 'utf8').replace(
    /^( *)apiKeyEnv:/m,
    '$1streamIdleTimeoutMs: 5000\n$&',
  )
  expect(impatient).toContain('streamIdleTimeoutMs')
  box.write('../home/.dsh/cordis.patch.yml', impatient)
  await run('Work.')
  expect([readFileSync(join(box.work, 'out.txt'), 'utf8'), chats.length]).toEqual([content, 2])
  expect(JSON.stringify(chats[1])).not.toContain('\u2009')
})
