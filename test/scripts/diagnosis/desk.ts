/** A scratch home and working folder, with the commands run in process. */
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Command } from 'commander'
import { vi } from 'vitest'
import { describeError } from '../../../plugin/errors.ts'
import { declareDiagnosis } from '../../../scripts/declare/diagnosis.ts'
import { declareSetup } from '../../../scripts/declare/setup.ts'
import { scratchHome } from '../setup/home.ts'

const HOST_VARIABLES = [
  'OPENCODE_CONFIG',
  'OPENCODE_CONFIG_CONTENT',
  'OLLAMA_HOST',
  'OLLAMA_API_KEY',
  'TOOLCALL_GUARD',
]

export function desk() {
  const scratch = scratchHome()
  const work = join(scratch.home, 'project')
  mkdirSync(join(work, '.git'), { recursive: true })
  vi.spyOn(process, 'cwd').mockReturnValue(work)
  for (const name of HOST_VARIABLES) vi.stubEnv(name, undefined)
  const progress = vi.spyOn(process.stderr, 'write').mockReturnValue(true)

  async function run(...args: string[]) {
    const program = new Command().exitOverride()
    declareDiagnosis(program)
    declareSetup(program)
    process.exitCode = undefined
    const error = await program
      .parseAsync(args, { from: 'user' })
      .then(() => undefined, describeError)
    return { code: error ? 1 : (process.exitCode ?? 0), output: scratch.output(), error }
  }
  return {
    ...scratch,
    run,
    progress: () => progress.mock.calls.join(''),
    json: async (...args: string[]) => JSON.parse((await run(...args, '--json')).output),
    settings: (content) => scratch.write('.config/toolcall-guard/config.jsonc', content),
    openCode: (config) => scratch.write('.config/opencode/opencode.json', config),
  }
}

export const provider = (baseURL: string, models: object = { qwen: {} }, options = {}) => ({
  npm: '@ai-sdk/openai-compatible',
  options: { baseURL, ...options },
  models,
})

export const tool = (name: string, sentences = 1) => ({
  type: 'function',
  function: {
    name,
    description: 'It does one more useful thing for you. '.repeat(sentences),
    parameters: { type: 'object' },
  },
})

export const requestWith = (content: string, fields = {}) => ({
  model: 'qwen',
  messages: [{ role: 'user', content }],
  ...fields,
})

/** Clears the screen, retitles the window, and reverses the text. */
export const ESCAPES = '\x1b[2J\x1b]0;x\x07\x9b31m\u202e\r'
export const CONTROLS = /[^\P{Cc}\n]|\p{Bidi_Control}/u
