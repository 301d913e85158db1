/** Installs real DSH. Releases after 0.1.0 come from DeepSeek's Python wheel, which holds all of DSH in one executable. */
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { join } from 'node:path'
import glob from 'fast-glob'
import { stringify } from 'yaml'
import {
  dshEntry,
  dshEnvironment,
  PNPM_INSTALL,
  writeDshProject,
} from '../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { cached, npmPackage, pnpm, toolPath } from './tools.ts'

export const DSH_02 = '0.2.1-rc.2'
export const DSH_015 = '0.1.5-rc.1'
export const DSH_RC8 = '0.1.0-rc.8'
export const DSH_RC6 = '0.1.0-rc.6'
export const DSH_VERSIONS = [DSH_02, DSH_015, DSH_RC8, DSH_RC6]

/** The single executable. It takes `dsh`'s arguments, has no adapter on disk and serves no web UI. */
export function dshExecutable(version = DSH_02) {
  const wheel = cached(`dsh/wheel-${version}`, (folder) => {
    const spec = `deepseek-harness-runtime-bin==${version.replace('-rc.', 'rc')}`
    execFileSync('python3', ['-m', 'pip', 'install', '-q', '--no-deps', '--target', folder, spec])
  })
  const options = { cwd: wheel, absolute: true, ignore: ['**/*-rg'] }
  return glob.sync('*/runtime/deepseek-harness-sdk-runtime-*', options)[0]
}

function unpack(version: string, folder: string) {
  const home = join(folder, '.unpack')
  const patch = join(home, 'unpack.yml')
  const name = join(import.meta.dirname, 'dsh-unpack.mjs')
  fs.mkdirSync(home, { recursive: true })
  fs.writeFileSync(patch, stringify([{ insert: [{ id: 'unpack', name, config: { to: folder } }] }]))
  execFileSync(dshExecutable(version), ['--profile', 'headless', '--patch', patch, 'unpack'], {
    cwd: home,
    env: { PATH: process.env.PATH, HOME: home, ...dshEnvironment(home) },
    timeout: 300_000,
  })
  fs.rmSync(home, { recursive: true })
}

/** Puts back what packing took from the tree, so that it runs as an install from npm does. */
function complete(version: string, folder: string) {
  const entry = dshEntry(folder)
  const packages = join(folder, 'node_modules/@deepseek-ai')
  fs.writeFileSync(entry, `#!/usr/bin/env node\n${fs.readFileSync(entry, 'utf8').trimStart()}`)
  fs.mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true })
  fs.symlinkSync('../@deepseek-ai/dsh/lib/bin.js', join(folder, 'node_modules/.bin/dsh'))
  fs.chmodSync(entry, 0o755)
  const platform = `${process.platform}-${process.arch}`
  const ripgrep = join(folder, `node_modules/@vscode/ripgrep-${platform}/bin/rg`)
  fs.cpSync(`${dshExecutable(version)}-rg`, ripgrep)
  if (process.platform === 'linux') {
    // Without its sandbox launcher DSH runs no shell command.
    const launcher = npmPackage(`@deepseek-ai/node-addon-landlock-run-${platform}`, '0.1.1')
    const programs = join(packages, `node-addon-system-${platform}/bin`)
    fs.cpSync(join(launcher, 'bin'), programs, { recursive: true })
  }

  if (version === DSH_015) {
    // This wheel lacks a package that titles need.
    const noTitles = stringify([{ id: 'session-title-llm', disabled: true }])
    fs.appendFileSync(join(packages, 'dsh-base/cordis.patch.yml'), `\n${noTitles}`)
  } else {
    // The web UI looks for this package at the top.
    const picker = 'dsh-host-directory-picker'
    const [nested] = glob.sync(`**/${picker}`, { cwd: packages, onlyDirectories: true })
    fs.cpSync(join(packages, nested), join(packages, picker), { recursive: true })
  }
}

/** A DSH install that must stay stock. Anything that may patch it works on `copyDsh`. */
export function stockDsh(version = DSH_02) {
  return cached(`dsh/${version}`, (folder) => {
    if (version.startsWith('0.1.0-')) {
      writeDshProject(folder, version)
      execFileSync(pnpm(), PNPM_INSTALL, { cwd: folder, env: { ...process.env, PATH: toolPath() } })
    } else {
      unpack(version, folder)
      complete(version, folder)
    }
  })
}

export function installDsh() {
  for (const version of DSH_VERSIONS) stockDsh(version)
}
