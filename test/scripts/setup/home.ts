/** A scratch home for set-up's unit tests, which also run on Windows. */
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import glob from 'fast-glob'
import { onTestFinished, vi } from 'vitest'

const PACKAGES = {
  dsh: '@deepseek-ai/dsh',
  opencode: 'opencode-ai',
  pi: '@earendil-works/pi-coding-agent',
}

/** Every entry under `root`, with each file's bytes. */
export function snapshot(root: string) {
  const entries = glob.sync('**', {
    cwd: root,
    dot: true,
    onlyFiles: false,
    followSymbolicLinks: false,
    objectMode: true,
  })
  return Object.fromEntries(
    entries.map(({ path, dirent }) => [
      path,
      dirent.isFile() ? readFileSync(join(root, path), 'latin1') : null,
    ]),
  )
}

export function scratchHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'guard 用户 ')))
  const printed: string[] = []
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
  for (const name of [
    'DSH_HOME',
    'DEEPSEEK_BASE_URL',
    'PI_CODING_AGENT_DIR',
    'PI_CODING_AGENT_SESSION_DIR',
    'OPENCODE_CONFIG_DIR',
    'XDG_CONFIG_HOME',
    'XDG_DATA_HOME',
    'XDG_STATE_HOME',
  ]) {
    vi.stubEnv(name, undefined)
  }
  vi.stubEnv('PATH', join(home, 'bin'))
  for (const name of ['log', 'error'] as const)
    vi.spyOn(console, name).mockImplementation((line) => printed.push(line))
  onTestFinished(() => {
    vi.unstubAllEnvs()
    vi.restoreAllMocks()
    process.exitCode = undefined
    rmSync(home, { recursive: true, force: true })
  })
  const scratch = {
    home,
    output: () => printed.splice(0).join('\n'),
    read: (path: string) => readFileSync(join(home, path), 'utf8'),
    write(path: string, content: string | Uint8Array | object) {
      const file = join(home, path)
      const raw = typeof content === 'string' || content instanceof Uint8Array
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, raw ? content : `${JSON.stringify(content, null, 2)}\n`)
      return file
    },
    /** Puts an empty program in `folder`, which is on PATH by default. */
    program(name: string, folder = 'bin') {
      const file = scratch.write(
        `${folder}/${name}${process.platform === 'win32' ? '.CMD' : ''}`,
        '',
      )
      chmodSync(file, 0o755)
      return file
    },
    /** Puts a host on PATH as npm would. */
    installHost(name: keyof typeof PACKAGES, version: string) {
      scratch.write(`npm/${name}/package.json`, { name: PACKAGES[name], version })
      const folder = dirname(scratch.program(name, `npm/${name}/bin`))
      vi.stubEnv('PATH', folder + delimiter + process.env.PATH)
    },
  }
  return scratch
}
