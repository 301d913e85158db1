/** Runs the real pi coding agent in a sandbox. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '../../plugin/package.ts'
import type { Sandbox } from './sandbox.ts'
import { npmPackage, program } from './tools.ts'

export const PI_VERSION = '1.12.0'

export const PI_OFFLINE = { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1' }

export const installPi = () => npmPackage('@earendil-works/pi-coding-agent', PI_VERSION)

/** The script that `pi` on PATH links to. */
export const piEntry = () => join(installPi(), 'dist/bundle/cli.js')

export const piFolder = (box: Sandbox) => join(box.home, '.pi/agent')

export const PI_EXTENSION = join(packageRoot, 'dist/pi.js')

/** `model` adds to the model entry, `provider` to the provider's and `settings` to settings.json. */
export function configurePi(
  box: Sandbox,
  { url, plugin = false, model = {}, provider = {}, settings = {}, mcpServers = {} },
) {
  const entry = { id: 'tiny', ...model }
  const ollama = { baseUrl: url, api: 'openai-completions', apiKey: 'none', models: [entry] }
  const files = {
    'models.json': { providers: { ollama: { ...ollama, ...provider } } },
    'mcp.json': { mcpServers },
    'settings.json': {
      defaultProvider: 'ollama',
      defaultModel: entry.id,
      ...(plugin && { extensions: [PI_EXTENSION] }),
      ...settings,
    },
  }
  mkdirSync(piFolder(box), { recursive: true })
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(piFolder(box), name), JSON.stringify(content, null, 2))
}

export function runPi(box: Sandbox, args: string[], options = {}) {
  const env = { ...PI_OFFLINE, ...options.env }
  return box.run(program('node'), [piEntry(), ...args], { ...options, env })
}

export const PI = {
  name: 'pi',
  version: PI_VERSION,
  /** `declared` is the window to write into the host's settings. `mcp` maps names to commands. */
  configure(box, { url, plugin = true, declared, model = 'tiny', mcp = {} }) {
    const servers = Object.entries(mcp).map(([name, [command, ...args]]) => [
      name,
      { command, args, exposure: 'direct', timeout: 120 },
    ])
    configurePi(box, {
      url,
      plugin,
      model: { id: model, ...(declared && { contextWindow: declared }) },
      mcpServers: Object.fromEntries(servers),
    })
    // Without --approve, print mode leaves out the project's skills. `args` may hold --continue.
    return (task: string, { args = [], ...options } = {}) =>
      runPi(box, ['--approve', ...args, '--print'], { input: task, ...options })
  },
  pathArgument: (_box, file: string) => ({ path: file }),
  shellTool: 'bash',
  pathKey: 'path',
  /** The edit tool takes its two texts inside a list called `edits`, and cannot replace all. */
  oldKey: 'oldText',
  newKey: 'newText',
  editArguments: (_box, file: string, oldText: string, newText: string) => ({
    path: file,
    edits: [{ oldText, newText }],
  }),
}
