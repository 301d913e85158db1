import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { refuseWhileInUse } from '../../../../../scripts/hosts/dsh/history/in-use.ts'
import {
  isDshCommand,
  listDshProcesses,
  listFromPowerShell,
  listFromPs,
} from '../../../../../scripts/hosts/dsh/history/processes.ts'
import { store } from '../../../../support/conversation.ts'
import { scratchHome } from './scratch.ts'

/** A process that looks like DSH from outside. It ends with the test. */
async function lookalike(env, cwd = undefined) {
  const script = join(scratchHome(), 'dsh')
  writeFileSync(script, 'console.log(); process.stdin.resume()')
  const child = spawn(process.execPath, [script, 'web'], { env, cwd })
  onTestFinished(() => child.kill())
  await once(child.stdout, 'data')
  return child.pid
}

test.each([
  'node /usr/local/bin/dsh web',
  '/py/runtime/deepseek-harness-sdk-runtime-linux-x64 --profile headless do it',
  '/opt/my tools/node --enable-source-maps /x/@deepseek-ai/dsh/lib/bin.js --profile headless do it',
  'node --import tsx apps/cli/src/bin.ts --patch a.yml --profile=web',
  '"C:\\Program Files\\nodejs\\node.exe"  "C:\\npm\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js" web',
  '"node"   "C:\\npm\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js" "--profile" "web"',
])('%s is DSH', (command) => expect(isDshCommand(command)).toBe(true))

test.each([
  'vim dsh web',
  'sh -c DSH_HOME=/x dsh web',
  'node /usr/local/bin/dsh --version',
  'node /usr/local/bin/toolcall-guard repair --write /srv/dsh',
  'node server.js --profile web',
])('%s is not DSH', (command) => expect(isDshCommand(command)).toBe(false))

describe.each([
  ["this system's own list", listDshProcesses],
  ['ps, as on macOS', listFromPs],
])('with %s', (_, list) => {
  // Other tests run DSH at the same time.
  const guardFor = (pid) => refuseWhileInUse(() => list().filter((found) => found.pid === pid))

  test('DSH blocks its own home, also through a link with spaces, and no other', async () => {
    const [home, link] = [scratchHome(), join(scratchHome(), 'my home')]
    symlinkSync(home, link)
    const pid = await lookalike({ DSH_HOME: link, OTHER: 'x' })
    expect(() => guardFor(pid)(store(home, 'a', ''))).toThrow(`process ${pid} and uses this home`)
    expect(() => guardFor(pid)(store(join(home, 'inner'), 'a', ''))).not.toThrow()
  })

  test("without DSH_HOME, DSH blocks the default home of that process's user", async () => {
    const user = scratchHome()
    const guard = guardFor(await lookalike({ HOME: user }))
    expect(() => guard(store(join(user, '.dsh'), 'a', ''))).toThrow('uses this home')
    expect(() => guard(store(scratchHome(), 'a', ''))).not.toThrow()
  })

  test('a relative DSH_HOME blocks its home', async () => {
    const cwd = scratchHome()
    const guard = guardFor(await lookalike({ DSH_HOME: 'home' }, cwd))
    expect(() => guard(store(join(cwd, 'home'), 'a', ''))).toThrow('DSH is running')
  })
})

test('DSH blocks a store that its patch file moved out of its home', () => {
  const [home, elsewhere] = [scratchHome(), scratchHome()]
  writeFileSync(
    join(home, 'cordis.patch.yml'),
    `- { id: session-persistence-jsonl, config: { root: ${elsewhere} } }`,
  )
  expect(() => refuseWhileInUse(() => [{ pid: 7, home }])(store(elsewhere, 'a', ''))).toThrow(
    'uses this home',
  )
})

test('on Windows any DSH blocks, because its home cannot be seen', () => {
  const output =
    '0 \r\n8 C:\\Windows\\explorer.exe\r\n12 "C:\\nodejs\\node.exe" C:\\npm\\dsh\\lib\\bin.js web\r\n'
  const guard = refuseWhileInUse(() => listFromPowerShell(() => output))
  expect(() => guard(store(scratchHome(), 'a', ''))).toThrow('process 12 and may use this home')
})

test('a DSH with an unknown home blocks only if its user can write the file', () => {
  const file = store(scratchHome(), 'a', '')
  const asUser = (uid) => () => refuseWhileInUse(() => [{ pid: 7, uid }])(file)
  const owner = statSync(file).uid
  expect(asUser(owner)).toThrow('may use')
  expect(asUser(0)).toThrow('may use')
  expect(asUser(owner + 1)).not.toThrow()
})

test('if processes cannot be listed, nothing may be written', () => {
  const guard = refuseWhileInUse(() => {
    throw new Error('no ps')
  })
  expect(() => guard('file')).toThrow(/not known whether DSH is running.*no ps/)
})
