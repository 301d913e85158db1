/** Times `budget`, `doctor` and `raise` as whole processes, on small and large input, against real Ollama. */
import { pathToFileURL } from 'node:url'
import { machineFor } from '../e2e/diagnosis/machine.ts'
import { captureRequest } from '../support/capture.ts'
import { healthyText, store } from '../support/conversation.ts'
import { createSandbox, removeSandboxes } from '../support/sandbox.ts'
import { postJson, startOllama } from '../support/servers.ts'
import { tinyModel } from '../support/tiny-model.ts'
import { program } from '../support/tools.ts'
import { sourceLines } from '../support/work.ts'

const ROUNDS = 5
const MANY_MODELS = 200
const MANY_CONVERSATIONS = 1000
const REPORT_MEMORY =
  "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))"
const PARSE_ONLY = "JSON.parse(require('node:fs').readFileSync(process.argv[1], 'utf8'))"

/** A first request, followed by reads until it has about this size. */
function grown(request, megabytes) {
  const messages = [...request.messages]
  for (let [nth, size] = [0, 0]; size < megabytes * 2 ** 20; nth++) {
    const call = {
      id: `call_${nth}`,
      type: 'function',
      function: { name: 'read', arguments: `{"file_path":"${nth}.ts"}` },
    }
    const step = [
      { role: 'assistant', content: '', tool_calls: [call] },
      { role: 'tool', tool_call_id: call.id, content: sourceLines(nth, 100).join('\n') },
    ]
    messages.push(...step)
    size += JSON.stringify(step).length
  }
  return JSON.stringify({ ...request, messages })
}

const scratch = createSandbox()
const env = {
  NODE_OPTIONS: `--import ${pathToFileURL(scratch.write('memory.mjs', REPORT_MEMORY))}`,
}

async function row(command, input, run, expectedCode = 0) {
  const runs = []
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now()
    const { code, stdout, stderr } = await run(round)
    if (code !== expectedCode) throw new Error(`${command}: ${stdout}${stderr}`)
    runs.push({ ms: performance.now() - start, mib: Number(/peak (\d+)/.exec(stderr)[1]) / 1024 })
  }
  const { ms, mib } = runs.sort((a, b) => a.ms - b.ms)[ROUNDS >> 1]
  console.log(`| ${command} | ${input} | ${ms.toFixed(0)} ms | ${mib.toFixed(0)} MiB |`)
}

const ollama = await startOllama(4096, {
  tiny: tinyModel('call').modelfile,
  plain: tinyModel('text').modelfile,
})
try {
  const box = machineFor(ollama.url, 'tiny')
  const cli = (...args) => box.cli(args, { env })
  console.log(`Whole processes, median of ${ROUNDS}; Ollama serves a 45 MB model\n`)
  console.log('| Command | Input | Time | Peak memory |\n|---|---|---:|---:|')
  await row('`--help`', 'none', () => cli('--help'))

  const first = await captureRequest({ host: 'dsh', model: 'plain' })
  const small = box.write('first.json', JSON.stringify(first))
  const logging = machineFor(ollama.url, 'plain')
  await logging.run('dsh', ['--profile', 'headless', 'Say hello.'])
  await row('`budget`', 'the log', () => logging.cli(['budget'], { env }))
  await row('`budget FILE --url`', "DSH's first request", () =>
    cli('budget', small, '--url', ollama.url),
  )
  await row('`budget FILE --window`', "DSH's first request", () =>
    cli('budget', small, '--window', '8192'),
  )
  for (const megabytes of [6, 60]) {
    const file = box.write('large.json', grown(first, megabytes))
    await row('`budget FILE --window`', `${megabytes} MB`, () =>
      cli('budget', file, '--window', '8192'),
    )
    await row('Only read and parse', `${megabytes} MB`, () =>
      box.run(program('node'), ['-e', PARSE_ONLY, file], { env }),
    )
  }
  const tooLarge = box.write('large.json', Buffer.alloc(65 * 2 ** 20))
  await row(
    '`budget FILE --window`',
    '65 MB, refused',
    () => cli('budget', tooLarge, '--window', '8192'),
    1,
  )

  const onServer = async (input, from) => {
    await row('`doctor`', `both hosts, ${input}`, () => cli('doctor'))
    await row(
      '`doctor --url`',
      input.split(',')[0],
      () => cli('doctor', '--url', ollama.url, '--model', 'tiny'),
      1,
    )
    await row('`raise`', input.split(',')[0], (round) =>
      cli('raise', 'tiny', '--window', String(from + round * 1024)),
    )
  }
  await onServer('2 models, no conversations', 32_768)
  for (let nth = 0; nth < MANY_MODELS; nth++) {
    await postJson(`${ollama.origin}/api/create`, {
      model: `other-${nth}`,
      from: 'plain',
      stream: false,
    })
  }
  for (let nth = 0; nth < MANY_CONVERSATIONS; nth++)
    store(box.dshHome, `session-${nth}`, healthyText())
  await onServer(`${MANY_MODELS} more models, ${MANY_CONVERSATIONS} conversations`, 40_960)
} finally {
  await ollama.stop()
  removeSandboxes()
}
