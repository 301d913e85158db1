/** One interface to both real hosts, for tests and benchmarks that run the same job in each. */
import { resolve } from 'node:path'
import { configureDsh, copyDsh, runDsh } from './dsh.ts'
import { configureOpenCode, runOpenCode } from './opencode.ts'
import { stockDsh } from './tools.ts'

let patchable: string | undefined

/** The install that the plugin may patch, made on first use. */
export function patchableDsh() {
  patchable ??= copyDsh()
  return patchable
}

export const DSH = {
  name: 'DSH',
  /** `declared` is the window to write into the host's settings. `mcp` maps names to commands. */
  configure(box, { url, plugin = true, declared, model = 'tiny', mcp = {} }) {
    const patches = Object.entries(mcp).map(([serverName, [command, ...args]]) => ({
      insert: [
        {
          id: `mcp-${serverName}`,
          name: '@deepseek-ai/dsh-mcp-client',
          config: { serverName, transport: 'stdio', command, args },
        },
      ],
    }))
    configureDsh(box, { url, plugin, patches, model: { id: model, ...(declared && { contextWindow: declared }) } })
    return (task: string, options = {}) => runDsh(box, plugin ? patchableDsh() : stockDsh(), task, options)
  },
  pathArgument: (_box, file: string) => ({ file_path: file }),
}

const openCode = (version: string) => ({
  name: `OpenCode ${version}`,
  version,
  configure(box, { url, plugin = true, declared, model = 'tiny', mcp = {} }) {
    const servers = Object.entries(mcp).map(([name, command]) => [name, { type: 'local', command, timeout: 120_000 }])
    configureOpenCode(box, {
      url,
      plugin,
      model: { id: model, ...(declared && { limit: { context: declared, output: declared / 4 } }) },
      config: { mcp: Object.fromEntries(servers) },
    })
    // OpenCode puts quotes around a prompt that is given as an argument.
    return (task: string, options = {}) => runOpenCode(box, version, ['run'], { input: task, ...options })
  },
  pathArgument: (box, file: string) => ({ filePath: resolve(box.work, file) }),
})

export const OPENCODE = openCode('1.19.5')
export const OLD_OPENCODE = openCode('1.2.27')
export const HOSTS = [DSH, OPENCODE]
