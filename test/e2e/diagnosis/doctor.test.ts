import { appendFileSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { packageRoot } from '../../../plugin/package.ts'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { adapterOf, copyDsh, DSH_02, stockDsh } from '../../support/dsh.ts'
import { OPENCODE_VERSIONS } from '../../support/opencode.ts'
import { configurePi } from '../../support/pi.ts'
import { createSandbox, freePort, waitFor } from '../../support/sandbox.ts'
import { forwardTo, postJson, startLlamaServer, startOllama } from '../../support/servers.ts'
import { tinyModel } from '../../support/tiny-model.ts'
import { program, systemProgram } from '../../support/tools.ts'
import { doctor, machineFor } from './machine.ts'

let ollama: Awaited<ReturnType<typeof startOllama>>
const examine = (model: string, url = ollama.url) =>
  doctor(createSandbox(), '--url', url, '--model', model)

beforeAll(async () => {
  const { modelfile } = tinyModel('call')
  ollama = await startOllama(4096, { 'small:8b': modelfile })
  const derive = (model, fields = {}) =>
    postJson(`${ollama.origin}/api/create`, {
      model,
      from: 'small:8b',
      parameters: { num_ctx: 32_768 },
      stream: false,
      ...fields,
    })
  const template = /TEMPLATE """(.*)"""/s.exec(readFileSync(modelfile, 'utf8'))[1]
  await derive('roomy')
  await derive('toolless', { template: '{{ .Prompt }}' })
  await derive('mismatched', { template: template.replaceAll('<tool_call>', '[CALL]') })
})

afterAll(() => ollama?.stop())

describe('with the hosts', () => {
  test('a healthy set-up passes, and an install that lost its copy fails', async () => {
    const box = machineFor(ollama.url, 'roomy', { plugin: false, dsh: copyDsh() })
    expect((await box.cli(['setup'])).code).toBe(0)
    const { code, faults, of, stderr } = await doctor(box)
    expect({ code, faults }).toEqual({ code: 0, faults: [] })
    expect(of('host').map(({ message }) => message)).toEqual([
      expect.stringContaining(DSH_02),
      expect.stringContaining(OPENCODE_VERSIONS[0]),
    ])
    expect(of('window')).toMatchObject([
      { message: 'The window is 32,768 tokens; the model was trained on 131,072.' },
    ])
    expect(stderr).toContain('Loading roomy...')

    rmSync(join(box.home, '.local/share/toolcall-guard/package'), { recursive: true })
    expect((await doctor(box)).of('plugin')).toMatchObject(
      Array(2).fill({ verdict: 'fail', message: expect.stringContaining('is gone') }),
    )
  })

  test('stock hosts at 4,096 fail, with the commands that mend it', async () => {
    const box = machineFor(ollama.url, 'small:8b', {
      plugin: false,
      dsh: stockDsh(),
      openCode: '1.2.27',
    })
    const { code, faults, of } = await doctor(box)
    expect(code).toBe(1)
    expect(faults).toEqual([
      'fail plugin',
      'warn adapter',
      'fail plugin',
      ...Array(2).fill(['fail declared-window', 'fail first-request']).flat(),
    ])
    expect(of('first-request')).toMatchObject(
      ['5,100', '10,700'].map((size) => ({
        message: expect.stringContaining(size),
        next: expect.stringMatching(/cli\.js raise small:8b --use$/),
      })),
    )
  })

  test('with the plugin, 4,096 is only a warning, and the adapter is followed through its states', async () => {
    const dsh = copyDsh()
    const box = machineFor(ollama.url, 'small:8b', { dsh })
    const { code, faults, of } = await doctor(box)
    expect({ code, faults }).toEqual({
      code: 0,
      faults: ['warn first-request', 'warn first-request'],
    })
    expect(of('adapter')[0].message).toContain('patches it when DSH next starts')
    await box.cli(['patch'])
    expect((await doctor(box)).of('adapter')).toMatchObject([
      { verdict: 'pass', message: expect.stringMatching(/is patched/) },
    ])
    appendFileSync(adapterOf(dsh), '\nconsole.log(1)\n')
    expect((await doctor(box)).of('adapter')).toMatchObject([
      { verdict: 'warn', next: expect.stringContaining('edited after') },
    ])
  })
})

test('of many models that the server lacks, a few are warned of and the rest are counted', async () => {
  const box = createSandbox()
  const missing = Array.from({ length: 100 }, (_, nth) => ({ id: `other-${nth}` }))
  const models = [{ id: 'roomy' }, ...missing]
  configurePi(box, { url: ollama.url, model: { id: 'roomy' }, provider: { models } })
  expect((await doctor(box)).of('model')).toMatchObject([
    { verdict: 'pass' },
    ...Array(5).fill({ verdict: 'warn', next: expect.stringContaining('ollama pull other-') }),
    { verdict: 'skip', message: expect.stringMatching(/other-5, .* and 87 more/) },
  ])
})

test('instructions that got the last request refused are a failure', async () => {
  const box = machineFor(ollama.url, 'small:8b')
  const rules = Array.from({ length: 400 }, (_, n) => `- Rule ${n}: keep module ${n * 7} tidy.`)
  box.write('AGENTS.md', rules.join('\n'))
  await box.run('dsh', ['--profile', 'headless', 'Say hello.'])
  const { code, of } = await doctor(box)
  expect([code, of('last-request')]).toMatchObject([
    1,
    [{ verdict: 'fail', next: expect.stringMatching(/raise small:8b --use$/) }],
  ])
})

describe('with a server named', () => {
  test('a healthy model passes', async () => {
    expect(await examine('roomy')).toMatchObject({ code: 0, faults: [] })
  })

  test('a stopped server, and a URL without /v1', async () => {
    const stopped = await examine('roomy', `http://127.0.0.1:${await freePort()}/v1`)
    expect([stopped.code, stopped.of('server')[0].message]).toEqual([
      1,
      expect.stringContaining('Nothing is listening'),
    ])
    const { faults, of } = await examine('roomy', ollama.origin)
    expect([faults, of('url')[0].next]).toEqual([['fail url'], `Change it to ${ollama.url}.`])
  })

  test.each([
    ['small', 'fail model', 'Use small:8b.'],
    ['Roomy', 'warn model', 'Use roomy:latest.'],
    ['absent', 'fail model', 'ollama pull absent'],
    ['toolless', 'fail tools', '"ollama show" lists tools'],
    ['mismatched', 'fail calls', 'the template that it came with'],
  ])('the model %s: %s', async (model, fault, next) => {
    const { faults, of } = await examine(model)
    expect(faults).toEqual([fault])
    expect(of(fault.split(' ')[1])[0].next).toContain(next)
  })

  test.each([
    ['"id":"call_0",', 'repeats the call ID call_0'],
    ['', 'leaves out call IDs'],
  ])('a gateway before Ollama that rewrites IDs to [%s]', async (id, message) => {
    const gateway = await startScriptedServer(async (request, response) => {
      const answer = await fetch(`${ollama.url}/chat/completions`, {
        method: 'POST',
        body: JSON.stringify(request),
      })
      response.end((await answer.text()).replace(/"id":"call_\w+",/g, id))
    }, forwardTo(ollama.origin))
    onTestFinished(gateway.close)
    const { faults, of } = await examine('roomy', gateway.url)
    expect([faults, of('ids')[0].message]).toEqual([['fail ids'], expect.stringContaining(message)])
  })

  test('llama-server gives its window, its trained length and its own flag', async () => {
    const llama = await startLlamaServer(4096, tinyModel('call').gguf)
    onTestFinished(llama.stop)
    const { faults, of } = await examine('tiny', llama.url)
    expect(faults).toEqual(['fail first-request'])
    expect(of('window')[0].message).toBe(
      'The window is 4,096 tokens; the model was trained on 131,072.',
    )
    expect(of('first-request')[0].next).toContain('--ctx-size 32768')
  })
})

test.each(['', '1'])(
  'a terminal of 80 columns shows what a pipe gets, with NO_COLOR=%s',
  async (noColor) => {
    const box = createSandbox()
    const args = ['doctor', '--url', ollama.origin, '--model', 'roomy']
    const { stdout } = await box.cli(args)
    const tmux = (...words: string[]) =>
      box.run(systemProgram('tmux'), ['-S', join(box.root, 'tmux'), ...words])
    const command = [
      'env',
      ...(noColor ? ['NO_COLOR=1'] : []),
      program('node'),
      join(packageRoot, 'dist/cli.js'),
      ...args,
    ]
    await tmux(
      'new-session',
      '-d',
      '-x',
      '80',
      '-y',
      '40',
      'sh',
      '-c',
      '"$@"; sleep 300',
      'sh',
      ...command,
    )
    onTestFinished(() => tmux('kill-server'))
    const screen = async (...flags: string[]) =>
      (await tmux('capture-pane', '-p', ...flags)).stdout.trim()
    await waitFor('doctor to finish', async () => (await screen()).endsWith('failed.'))
    expect(await screen()).toBe(stdout.trim())
    expect((await screen('-e')).includes('\x1b[31mFAIL')).toBe(!noColor)
  },
)
