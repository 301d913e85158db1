/** Runs real OpenCode in a sandbox. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { packageRoot } from '../../plugin/package.ts'
import type { Sandbox } from './sandbox.ts'
import { npmPackage } from './tools.ts'

export const OPENCODE_VERSIONS = ['1.19.5', '1.2.27']

export const openCodeBinary = (version: string) =>
  join(npmPackage(`opencode-${process.platform}-${process.arch}`, version), 'bin/opencode')

export const openCodeFolder = (box: Sandbox) => join(box.home, '.config/opencode')

/** `model` adds to the model entry, `config` to the whole file. */
export function configureOpenCode(box: Sandbox, { url, plugin = false, model = {}, config = {} }) {
  const { id = 'tiny', ...entry } = model
  const ollama = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: url },
    models: { [id]: { name: id, ...entry } },
  }
  const settings = {
    $schema: 'https://opencode.ai/config.json',
    enabled_providers: ['ollama'],
    autoupdate: false,
    share: 'disabled',
    model: `ollama/${id}`,
    provider: { ollama },
    ...(plugin && { plugin: [pathToFileURL(join(packageRoot, 'dist/opencode.js')).href] }),
    ...config,
  }
  mkdirSync(openCodeFolder(box), { recursive: true })
  writeFileSync(join(openCodeFolder(box), 'opencode.json'), JSON.stringify(settings, null, 2))
}

/** Keeps both releases from installing their plugin SDK at start-up. */
export const NO_INSTALLS = { npm_config_offline: 'true', npm_config_registry: 'http://127.0.0.1:9' }

export function runOpenCode(box: Sandbox, version: string, args: string[], options = {}) {
  // On 1.2.27 this switch also hides the skills in .agents.
  const env = { ...NO_INSTALLS, OPENCODE_DISABLE_CLAUDE_CODE: undefined, ...options.env }
  return box.run(openCodeBinary(version), args, { ...options, env })
}

const openCode = (version: string) => ({
  name: `OpenCode ${version}`,
  version,
  configure(box, { url, plugin = true, declared, model = 'tiny', mcp = {} }) {
    const servers = Object.entries(mcp).map(([name, command]) => [
      name,
      { type: 'local', command, timeout: 120_000 },
    ])
    configureOpenCode(box, {
      url,
      plugin,
      model: { id: model, ...(declared && { limit: { context: declared, output: declared / 4 } }) },
      config: { mcp: Object.fromEntries(servers) },
    })
    // OpenCode puts quotes around a prompt that is given as an argument.
    return (task: string, options = {}) =>
      runOpenCode(box, version, ['run'], { input: task, ...options })
  },
  pathArgument: (box, file: string) => ({ filePath: resolve(box.work, file) }),
})

export const OPENCODE = openCode('1.19.5')
export const OLD_OPENCODE = openCode('1.2.27')

export function installOpenCode() {
  for (const version of OPENCODE_VERSIONS) openCodeBinary(version)
}
