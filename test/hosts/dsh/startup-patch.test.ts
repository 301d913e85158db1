import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { installAt } from '../../../plugin/hosts/dsh/install.ts'
import { patchAtStartup } from '../../../plugin/hosts/dsh/startup-patch.ts'
import { ADAPTER, link, put, putDsh, putPiAi, read, scratchFolder } from '../../support/adapter.ts'

function home(name = 'install') {
  const root = scratchFolder()
  const { folder, plugin, adapter } = putDsh(join(root, name))
  link(folder, join(root, 'profiles/node_modules/@deepseek-ai/dsh'))
  link(plugin, join(root, 'profiles/node_modules/@deepseek-ai/dsh-llm-pi-ai'))
  const decoy = putPiAi(join(root, 'profiles/web'))
  return {
    adapter,
    decoy,
    launch: (running = folder) =>
      patchAtStartup({
        baseUrl: pathToFileURL(join(root, 'profiles/web/')).href,
        install: installAt(running),
      }).line,
  }
}

test('a launch patches the copy that DSH loads, and not one in the profile', () => {
  const { adapter, decoy, launch } = home('我的 DSH')
  expect([launch(), launch()]).toEqual([`patched ${adapter}`, `already patched ${adapter}`])
  expect(read(decoy)).toBe(ADAPTER)
})

test('links that another install left in the home are not followed', () => {
  const { adapter, launch } = home()
  const running = putDsh(scratchFolder())
  expect([launch(running.folder), read(adapter)]).toEqual([`patched ${running.adapter}`, ADAPTER])
})

test('the first launch after an upgrade patches again, and the backup follows', () => {
  const { adapter, launch } = home()
  launch()
  put(adapter, `// Upgraded.\n${ADAPTER}`)
  expect(launch()).toBe(`patched ${adapter}`)
  expect(read(`${adapter}.toolcall-guard.bak`)).toBe(`// Upgraded.\n${ADAPTER}`)
})

test('an unrecognised adapter is skipped with the cause', () => {
  const { adapter, launch } = home()
  put(adapter, 'export {}')
  expect(launch()).toMatch(
    /^skipped .*"request".* 0 times.*\. Calls are repaired in process instead\.$/,
  )
})

test('an adapter edited since it was patched is said to keep its patch', () => {
  const { adapter, launch } = home()
  launch()
  put(adapter, `// Mine.\n${read(adapter)}`)
  expect(launch()).toMatch(
    /^skipped .*edited after it was patched\. The patch that it has stays in use\.$/,
  )
})

test('a path cannot break the line or act on the terminal', () => {
  expect(home('a\n\u001b[2Jb').launch()).toMatch(/^patched \P{Cc}+$/u)
})

test.each([undefined, 'not a URL', 'file:///no/such/profile/'])(
  'the base URL %s gives a line, not an error',
  (url) => {
    expect(patchAtStartup({ baseUrl: url }).line).toMatch(
      /^skipped the patch: .*in process instead\.$/,
    )
  },
)
