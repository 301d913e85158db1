/** Starts from a home as the set-up of release 0.1.0 left it. */
import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import manifest from '../../../package.json' with { type: 'json' }
import { loadSettings, settingsForModel } from '../../../plugin/config.ts'
import { setup } from '../../../scripts/commands/setup.ts'
import { findHosts } from '../../../scripts/hosts/index.ts'
import stored from './fixtures/home-0.1.0.json' with { type: 'json' }
import { scratchHome, snapshot } from './home.ts'

const COPY = '.local/share/toolcall-guard/package'
const SETTINGS = `\uFEFF{
  "repair": true, "budget": true, "saveRequests": true, "loadTimeoutSeconds": 60,
  "imageTokens": 800, "pinTools": ["playwright_browser_navigate"], "pinSkills": ["deploy"],
  // A gateway that tells no window
  "models": { "qwen3:8b": { "window": 16384, "replyReserve": 4000 }, },
}`

function olderHome() {
  const scratch = scratchHome()
  const { home, write } = scratch
  const filledIn = (text) =>
    text.replaceAll('HOME_URL', pathToFileURL(home).href).replaceAll('HOME', home)
  for (const [path, text] of Object.entries(stored.files)) write(path, filledIn(text))
  write(`${COPY}/package.json`, { name: 'toolcall-guard', version: '0.1.0' })
  write(`${COPY}/dist/cli.js`, '')
  write('.config/toolcall-guard/config.jsonc', SETTINGS)
  for (const [path, target] of Object.entries(stored.links)) {
    mkdirSync(dirname(join(home, path)), { recursive: true })
    symlinkSync(filledIn(target), join(home, path))
  }
  return scratch
}

const USERS_OWN = {
  '.config': null,
  '.config/opencode': null,
  '.config/opencode/.npmrc': 'registry=https://example.com/\n',
  '.config/toolcall-guard': null,
  '.config/toolcall-guard/config.jsonc': Buffer.from(SETTINGS).toString('latin1'),
  '.dsh': null,
  '.dsh/profiles': null,
}

describe.skipIf(process.platform === 'win32')('what release 0.1.0 stored', () => {
  test('is upgraded in place, and then uninstalled whole', async () => {
    const { home, read, output } = olderHome()
    const hostFiles = () => ['.dsh', '.config'].map((folder) => snapshot(join(home, folder)))
    const before = hostFiles()
    await setup({})
    expect(output().match(/already registered/g)).toHaveLength(3)
    expect(hostFiles()).toEqual(before)
    expect(findHosts().flatMap((host) => host.registrations())).toMatchObject(
      Array(3).fill({ route: 'setup' }),
    )
    expect(
      JSON.parse(read('.dsh/profiles/web/node_modules/toolcall-guard/package.json')).version,
    ).toBe(manifest.version)
    await setup({ uninstall: true })
    expect(snapshot(home)).toEqual(USERS_OWN)
  })

  test('is uninstalled whole without an upgrade', async () => {
    const { home } = olderHome()
    await setup({ uninstall: true })
    expect(snapshot(home)).toEqual(USERS_OWN)
  })

  test('keeps every setting', () => {
    olderHome()
    const { settings, problems } = loadSettings()
    expect(problems).toEqual([])
    expect(settingsForModel(settings, 'qwen3:8b')).toMatchObject({
      saveRequests: true,
      loadTimeoutSeconds: 60,
      imageTokens: 800,
      pinTools: ['playwright_browser_navigate'],
      pinSkills: ['deploy'],
      window: 16_384,
      replyReserve: 4000,
    })
  })
})
