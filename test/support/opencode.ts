/** Runs real OpenCode in a sandbox. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { packageRoot } from '../../plugin/package.ts'
import type { Sandbox } from './sandbox.ts'
import { npmPackage } from './tools.ts'

/** The newest and the oldest release of version 1. */
export const OPENCODE_VERSIONS = ['1.19.6', '1.2.27']

const isVersion2 = (version: string) => version.startsWith('2.')

export function openCodeBinary(version: string) {
  const name = isVersion2(version) ? '@opencode/cli' : 'opencode'
  return join(npmPackage(`${name}-${process.platform}-${process.arch}`, version), 'bin/opencode')
}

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
    // Version 2 takes a folder here, but no file.
    ...(plugin && { plugin: [pathToFileURL(packageRoot).href] }),
    ...config,
  }
  mkdirSync(openCodeFolder(box), { recursive: true })
  writeFileSync(join(openCodeFolder(box), 'opencode.json'), JSON.stringify(settings, null, 2))
}

/** Registers a script as set-up does. Given this clone's folder instead, version 2 starts half a second later. */
function setLoader(box: Sandbox, script: string | false) {
  const loader = join(openCodeFolder(box), 'plugins/toolcall-guard.js')
  if (!script) return rmSync(loader, { force: true })
  mkdirSync(dirname(loader), { recursive: true })
  writeFileSync(loader, `export { default } from ${JSON.stringify(pathToFileURL(script).href)}\n`)
}

/** Keeps version 1 from installing its plugin SDK at start-up. */
export const NO_INSTALLS = { npm_config_offline: 'true', npm_config_registry: 'http://127.0.0.1:9' }

export function runOpenCode(box: Sandbox, version: string, args: string[], options = {}) {
  // On 1.2.27 this switch also hides the skills in .agents.
  const env = { ...NO_INSTALLS, OPENCODE_DISABLE_CLAUDE_CODE: undefined, ...options.env }
  return box.run(openCodeBinary(version), standalone(version, args), { ...options, env })
}

/** Without the flag, version 2 starts a background service that outlives the test. */
export const standalone = (version: string, args: string[]) =>
  isVersion2(version) && args[0] === 'run' ? args.toSpliced(1, 0, '--standalone') : args

/** What each major version calls its tools and their arguments. */
const NAMES_1 = {
  shellTool: 'bash',
  subagentTool: 'task',
  pathKey: 'filePath',
  oldKey: 'oldString',
  newKey: 'newString',
  allKey: 'replaceAll',
  skillKey: 'name',
}
const NAMES_2 = {
  ...NAMES_1,
  shellTool: 'shell',
  subagentTool: 'subagent',
  pathKey: 'path',
  skillKey: 'id',
}

const openCode = (version: string, names: typeof NAMES_1) => ({
  name: `OpenCode ${version}`,
  version,
  ...names,
  configure(box, { url, plugin = true, declared, model = 'tiny', mcp = {} }) {
    const servers = Object.entries(mcp).map(([name, command]) => [
      name,
      { type: 'local', command, timeout: 120_000 },
    ])
    configureOpenCode(box, {
      url,
      plugin: plugin && !isVersion2(version),
      model: { id: model, ...(declared && { limit: { context: declared, output: declared / 4 } }) },
      config: { mcp: Object.fromEntries(servers) },
    })
    if (isVersion2(version)) setLoader(box, plugin && join(packageRoot, 'dist/opencode.js'))
    // OpenCode puts quotes around a prompt that is given as an argument.
    return (task: string, options = {}) =>
      runOpenCode(box, version, ['run'], { input: task, ...options })
  },
  pathArgument: (box, file: string) => ({ [names.pathKey]: resolve(box.work, file) }),
})

export const OPENCODE_2 = openCode('2.2.5', NAMES_2)
export const OPENCODE = openCode('1.19.6', NAMES_1)
export const PREVIOUS_OPENCODE = openCode('1.19.5', NAMES_1)
export const OLD_OPENCODE = openCode('1.2.27', NAMES_1)

export function installOpenCode() {
  for (const { version } of [OPENCODE_2, OPENCODE, PREVIOUS_OPENCODE, OLD_OPENCODE])
    openCodeBinary(version)
}
