/** Plays one turn of listed responses to a real host. The outcomes in cases.json are model-labelled. */
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import glob from 'fast-glob'
import { textOf } from '../../../plugin/protocol/chat.ts'
import { say, startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { event } from '../../reply/guarded.ts'
import { refusalOf } from '../../reply/refusals.ts'
import { purposeOf } from '../../support/bed.ts'
import { OPENCODE_2 } from '../../support/opencode.ts'
import { createSandbox } from '../../support/sandbox.ts'
import cases from './cases.json' with { type: 'json' }

const MOST_REQUESTS = 20
const FILES = Object.fromEntries(
  ['a.txt', 'b.txt', 'c.txt'].map((name) => [name, `BODY[${name}]\n`]),
)

/** OpenCode 2 offers MCP tools only inside its code mode, so their schemas never reach the server. */
export const casesFor = (host) =>
  cases
    .filter(({ only }) => !only || host.name.toLowerCase().startsWith(only))
    .filter(({ kind }) => host !== OPENCODE_2 || kind !== 'schema-rejected')

function inWordsOf(host, box, listed) {
  const [pathKey] = Object.keys(host.pathArgument(box, 'a'))
  const words = {
    PATH: pathKey,
    OLDKEY: host.oldKey ?? 'old_string',
    NEWKEY: host.newKey ?? 'new_string',
    PROJECT: box.work,
  }
  return JSON.parse(
    JSON.stringify(listed).replace(/PATH|OLDKEY|NEWKEY|PROJECT/g, (word) => words[word]),
  )
}

const marksIn = (request) =>
  request.messages
    .filter(({ role }) => role === 'tool')
    .flatMap((message) => textOf(message).match(/(?<=BODY\[)[^\]]+/g) ?? [])

function scriptOf({ responses, forever, rule, runs }, turn) {
  let next = 0
  let stuckOn: string | undefined
  return (request, response) => {
    const fail = (status, message) =>
      void response.writeHead(status).end(JSON.stringify({ error: { message } }))
    const refusal = rule && refusalOf([rule], request)
    if (refusal) {
      turn.refused.push(JSON.stringify(request))
      return fail(refusal.status, refusal.message)
    }
    if (purposeOf(request) === 'title') return say('A title')
    if (turn.requests.push(request) > MOST_REQUESTS) return fail(400, 'Too many requests')

    const messages = JSON.stringify(request.messages)
    if (responses[next]?.sticky && (stuckOn ?? messages) !== messages) next++
    if (responses[next]?.ifNotRun && String(marksIn(request)) === String(runs)) next++
    const listed = responses[forever ? next % responses.length : next]
    if (!listed) return say('Finished.')
    if (listed.sticky) stuckOn = messages
    else next++
    if (listed.status) return fail(listed.status, listed.error)
    const deltas = JSON.parse(
      JSON.stringify(listed.deltas).replaceAll('call_ID', `call_r${turn.requests.length}n`),
    )
    if (listed.finish) return { deltas, finish: listed.finish }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(deltas.map((delta) => event({ choices: [{ index: 0, delta }] })).join(''))
  }
}

/** Returns all that went wrong, as sentences, and what the user saw. */
export async function play(host, listed, { plugin = true } = {}) {
  const box = createSandbox()
  const expected = inWordsOf(host, box, listed)
  const files = { ...FILES, ...expected.files }
  for (const [name, text] of Object.entries(files)) box.write(name, text)
  const turn = { requests: [], refused: [] }
  const server = await startScriptedServer(scriptOf(expected, turn))
  const run = host.configure(box, { url: server.url, plugin })
  const { stdout, stderr, code } = await run(expected.prompt ?? 'Read.', {
    timeout: 90_000,
  }).finally(server.close)

  const output = stdout + stderr
  const ran = turn.requests.length ? marksIn(turn.requests.at(-1)) : ['no request']
  const texts = Object.fromEntries(
    glob
      .sync('*.txt', { cwd: box.work })
      .map((name) => [name, readFileSync(join(box.work, name), 'utf8')]),
  )
  const wanted = { ...files, ...expected.writes }
  const warnings =
    output.match(/toolcall-guard: (?!(already )?patched|tiny wrote a tool call as text).*/g) ?? []
  const faults = [
    code === null && 'the host did not end',
    expected.runs && String(ran) !== String(expected.runs) && `ran [${ran}]`,
    ...Object.keys({ ...texts, ...expected.writes }).map(
      (name) => texts[name] !== wanted[name] && `${name} holds ${JSON.stringify(texts[name])}`,
    ),
    expected.says && !output.includes(expected.says) && 'the text did not reach the user',
    expected.warns && !warnings.length && 'the user was not told',
    !expected.warns && warnings.length && `warned: ${warnings}`,
    !expected.warns && !expected.says && !output.includes('Finished.') && 'the turn did not finish',
    expected.says &&
      turn.requests.length > expected.responses.length &&
      'an answer was asked for again',
    turn.requests.length > MOST_REQUESTS && 'the turn did not end',
    turn.refused.length - new Set(turn.refused).size > 1 &&
      'a refused request was sent again and again',
  ]
  return { faults: faults.filter(Boolean), output, ...turn }
}
