/** Runs real DSH in a sandbox. */
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import glob from 'fast-glob'
import { stringify } from 'yaml'
import { packageRoot } from '../../plugin/package.ts'
import { dshEntry, writeDshHome } from '../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { DSH_02, stockDsh } from './dsh-install.ts'
import { createSandbox, freePort, type Sandbox, waitFor } from './sandbox.ts'
import { program } from './tools.ts'

export * from './dsh-install.ts'

/** A DSH install that a test may patch. One is enough for a test file. */
export function copyDsh(version?: string) {
  const copy = join(createSandbox().root, 'dsh')
  const stock = stockDsh(version)
  // Hard links make this quick, as long as the cache and the scratch folder share a file system.
  execFileSync('sh', [
    '-c',
    'cp -al "$0" "$1" 2>/dev/null || { rm -rf "$1"; cp -a "$0" "$1"; }',
    stock,
    copy,
  ])
  return copy
}

export function adapterOf(install: string) {
  const pattern =
    '{.,node_modules/.pnpm/@earendil-works+pi-ai*}/node_modules/@earendil-works/pi-ai/dist/api/openai-completions.js'
  return glob.sync(pattern, { cwd: install, absolute: true })[0]
}

/**
 * `plugin` is true, or the plugin's options. `model` adds to the model entry, `patches` to cordis.patch.yml.
 * The route goes where `version` keeps it: cordis.patch.yml, which every release reads, or settings.yaml before 0.2.
 */
export function configureDsh(
  box: Sandbox,
  { url, plugin = false, model = {}, patches = [], version = DSH_02 },
) {
  const entry = {
    id: 'toolcall-guard',
    name: join(packageRoot, 'dist/dsh.js'),
    config: plugin === true ? {} : plugin,
  }
  writeDshHome(box.dshHome, {
    url,
    version,
    model: { id: 'tiny', ...model },
    patches: plugin ? [...patches, { insert: [entry] }] : patches,
  })
}

export function runDsh(box: Sandbox, install: string, task: string, options = {}) {
  return box.run(program('node'), [dshEntry(install), '--profile', 'headless', task], options)
}

export async function startDshWeb(box: Sandbox, install: string) {
  const port = await freePort()
  // Making or removing a copy changes the times of the files that installs share. DSH would take that for a
  // rebuild of its browser code, and reload it under the test.
  const patch = join(box.root, 'no-reloads.yml')
  writeFileSync(patch, stringify([{ id: 'client-hmr', config: { pollIntervalMs: 3_600_000 } }]))
  const web = box.start(program('node'), [
    dshEntry(install),
    '--profile',
    'web',
    '--patch',
    patch,
    '--no-open',
    '--port',
    String(port),
  ])
  // Since 0.1.5 the address that DSH prints holds a token.
  const address = new RegExp(`http://127\\.0\\.0\\.1:${port}\\S*(?=\\s)`)
  const url = await waitFor(
    'DSH to serve its UI',
    () => address.exec(web.output.stdout)?.[0],
  ).catch(async (error) => {
    throw new Error(`${error.message}: ${(await web.stop()).stderr}`)
  })
  return { ...web, url }
}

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
    configureDsh(box, {
      url,
      plugin,
      patches,
      model: { id: model, ...(declared && { contextWindow: declared }) },
    })
    return (task: string, options = {}) =>
      runDsh(box, plugin ? patchableDsh() : stockDsh(), task, options)
  },
  pathArgument: (_box, file: string) => ({ file_path: file }),
}
