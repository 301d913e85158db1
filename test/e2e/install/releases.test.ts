/** Each release that people install today, from set-up to `doctor`, as the only host on PATH. */
import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { packageRoot } from '../../../plugin/package.ts'
import { startScriptedServer } from '../../../scripts/demo/scripted-server.ts'
import { dshEntry } from '../../../scripts/hosts/dsh/demo/scratch-dsh.ts'
import { hostNamed } from '../../../scripts/hosts/index.ts'
import { changeSettings } from '../../../scripts/shared/edit/settings.ts'
import {
  configureDsh,
  copyDsh,
  DSH_02,
  DSH_015,
  DSH_RC8,
  DSH_VERSIONS,
  dshExecutable,
  stockDsh,
} from '../../support/dsh.ts'
import {
  configureOpenCode,
  NO_INSTALLS,
  OPENCODE,
  OPENCODE_2,
  openCodeBinary,
  standalone,
} from '../../support/opencode.ts'
import { configurePi, PI_OFFLINE, PI_VERSION, piEntry } from '../../support/pi.ts'
import { createSandbox } from '../../support/sandbox.ts'
import { serverView, writeWireFiles } from '../../support/wire-cases.ts'
import { doctor } from '../diagnosis/machine.ts'
import { askForBothFiles, BOTH_FILES } from './machine.ts'

const TASK = 'Read the files.'

const dsh = (version, program = () => dshEntry(copyDsh(version)), form = '') => ({
  name: 'dsh',
  version,
  form,
  program,
  configure: (box, url) => configureDsh(box, { url, version }),
  args: ['--profile', 'headless', TASK],
})
const openCode = ({ version }) => ({
  name: 'opencode',
  version,
  form: '',
  program: () => openCodeBinary(version),
  configure: (box, url) => configureOpenCode(box, { url }),
  args: standalone(version, ['run', TASK]),
})
const pi = {
  name: 'pi',
  version: PI_VERSION,
  form: '',
  program: piEntry,
  configure: (box, url) => configurePi(box, { url }),
  args: ['--print', TASK],
}

function boxWith(name: string, program: string) {
  const box = createSandbox()
  const bin = join(box.root, 'bin')
  mkdirSync(bin)
  symlinkSync(program, join(bin, name))
  Object.assign(box.env, NO_INSTALLS, PI_OFFLINE, { PATH: bin + delimiter + box.env.PATH })
  return box
}

function selectModel(box, name: string, model: string) {
  for (const variable of ['HOME', 'DSH_HOME', 'PATH']) vi.stubEnv(variable, box.env[variable])
  for (const variable of ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'PI_CODING_AGENT_DIR'])
    vi.stubEnv(variable, undefined)
  try {
    const host = hostNamed(name)
    changeSettings(host.selectModel({ model, window: 32_768, like: 'tiny' }, host.routes()[0]))
  } finally {
    vi.unstubAllEnvs()
  }
}

test.each([
  dsh(DSH_02),
  dsh(DSH_02, dshExecutable, 'as one file'),
  dsh(DSH_015),
  openCode(OPENCODE_2),
  openCode(OPENCODE),
  pi,
])(
  '$name $version $form: after setup.sh calls are repaired, and doctor tells when that stops',
  async (release) => {
    const { name, version, args } = release
    const box = boxWith(name, release.program())
    const server = await startScriptedServer(askForBothFiles)
    onTestFinished(server.close)
    release.configure(box, server.url)
    writeWireFiles(box)
    selectModel(box, name, 'tiny:ctx32768')
    async function filesRead() {
      server.requests.length = 0
      const { stderr } = await box.run(name, args)
      expect(server.requests.at(-1)?.model, stderr).toBe('tiny:ctx32768')
      return serverView(server.requests).runs
    }

    const setUp = await box.run(join(packageRoot, 'setup.sh'), [])
    expect(setUp).toMatchObject({ code: 0, stdout: expect.not.stringContaining('newer than') })
    await box.run(name, ['--version'])
    expect((await doctor(box)).of('activity')).toMatchObject([{ verdict: 'skip' }])

    expect(await filesRead()).toEqual(BOTH_FILES)
    const { of } = await doctor(box)
    expect(of('host')).toMatchObject([{ message: expect.stringContaining(version) }])
    expect(['activity', 'recognition', 'route'].map(of)).toMatchObject([
      [{ verdict: 'pass' }],
      [{}],
      [],
    ])

    // As a release that refuses the plugin would.
    box.env.TOOLCALL_GUARD = 'off'
    await box.run(name, args)
    box.env.TOOLCALL_GUARD = undefined
    expect((await doctor(box)).of('activity')).toMatchObject([{ verdict: 'fail' }])

    if (name !== 'opencode') return
    // As on Node 20.
    box.env.NODE_OPTIONS = '--no-experimental-sqlite'
    expect((await doctor(box)).of('activity')).toMatchObject([{ verdict: 'fail' }])
  },
)

test.each([DSH_02, DSH_015, DSH_RC8])(
  'the profiles that set-up makes are those of DSH %s',
  async (version) => {
    const box = boxWith('dsh', dshEntry(stockDsh(version)))
    const profiles = () =>
      ['web', 'headless'].flatMap((profile) =>
        ['package.json', 'cordis.patch.yml', 'pnpm-workspace.yaml'].map((name) =>
          parse(readFileSync(join(box.dshHome, 'profiles', profile, name), 'utf8')),
        ),
      )
    await box.cli(['setup'])
    const ours = profiles()
    rmSync(box.dshHome, { recursive: true })
    for (const profile of ['web', 'headless'])
      await box.run('dsh', ['--profile', profile, '--dump-default-config'])
    await box.cli(['setup'])
    expect(ours).toEqual(profiles())
  },
)

test('the releases that the commands call tested are those that the tests run', () => {
  expect(hostNamed('dsh').tested).toEqual(DSH_VERSIONS.toReversed())
  expect(hostNamed('opencode').tested).toEqual(
    expect.arrayContaining([OPENCODE.version, OPENCODE_2.version]),
  )
  expect(hostNamed('pi').tested).toEqual([PI_VERSION])
})
