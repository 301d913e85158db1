/** A sandbox and a scripted server for real pi. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import glob from 'fast-glob'
import { onTestFinished } from 'vitest'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { configurePi, piFolder, runPi } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { writeWireFiles } from '../../support/wire-cases.ts'

export function writeInHome(box, path: string, text: string) {
  const file = join(box.home, path)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  return file
}

/** `window` goes into the guard's settings, and the other options to `configurePi`. */
export async function stage(script, { box = createSandbox(), window, ...options } = {}) {
  const server = await startScriptedServer(script)
  onTestFinished(server.close)
  configurePi(box, { url: server.url, plugin: true, ...options })
  writeWireFiles(box)
  if (window) writeInHome(box, '.config/toolcall-guard/config.jsonc', JSON.stringify({ window }))
  return {
    box,
    url: server.url,
    requests: server.requests,
    run: (task = 'Read.', ...args) => runPi(box, [...args, '--print'], { input: task }),
  }
}

export function storedEntries(box) {
  return glob
    .sync('sessions/*/*.jsonl', { cwd: piFolder(box), absolute: true })
    .flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'))
    .map((line) => JSON.parse(line))
}

export const storedIds = (box) =>
  storedEntries(box)
    .flatMap(({ message }) => (message?.role === 'assistant' ? message.content : []))
    .filter(({ type }) => type === 'toolCall')
    .map(({ id }) => id)
