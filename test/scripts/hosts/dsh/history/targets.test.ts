import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { homeNamedBy } from '../../../../../scripts/hosts/dsh/history/store.ts'
import { findTargets } from '../../../../../scripts/hosts/dsh/history/targets.ts'
import { store } from '../../../../support/conversation.ts'
import { scratchHome } from './scratch.ts'

test('a home, its store, a project, a conversation and a file each lead to the file, once', () => {
  const home = scratchHome()
  const file = store(home, 'a', '')
  store(join(home, 'a copy'), 'a', '')
  const paths = [home, join(home, 'sessions'), dirname(dirname(file)), dirname(file), file]
  for (const path of paths) expect(findTargets([path])).toEqual({ files: [file], unreadable: [] })
  expect(findTargets(paths).files).toEqual([file])
})

test('a store that a patch file moved is found', () => {
  const [home, elsewhere] = [scratchHome(), scratchHome()]
  const files = [store(elsewhere, 'a', ''), store(join(home, 'more'), 'b', '')]
  const patch = (root) =>
    `\uFEFF- id: session-persistence-jsonl\r\n  config:\r\n    root: ${root}\r\n`
  mkdirSync(join(home, 'profiles/web'), { recursive: true })
  writeFileSync(join(home, 'cordis.patch.yml'), patch(join(elsewhere, 'sessions')))
  writeFileSync(
    join(home, 'profiles/web/cordis.patch.yml'),
    patch("!!js dshHomePath('more/sessions')"),
  )
  expect(findTargets([home]).files).toEqual(files)
})

test('the SQLite back end, a missing path and another kind of file are each refused, and the rest goes on', () => {
  const home = scratchHome()
  const file = store(home, 'a', '')
  const patch = join(home, 'cordis.patch.yml')
  writeFileSync(
    patch,
    "- insert: [{ id: db, name: '@deepseek-ai/dsh-session-persistence-sqlite' }]",
  )
  writeFileSync(join(home, 'sessions.db'), 'SQLite format 3\0')
  const { files, unreadable } = findTargets([
    join(home, 'sessions.db'),
    join(home, 'missing'),
    patch,
    home,
  ])
  expect(files).toEqual([file])
  expect(unreadable.map(({ reason }) => reason)).toEqual(
    [/SQLite database/, /does not exist/, /not a DSH conversation/, /SQLite back end/].map(
      (reason) => expect.stringMatching(reason),
    ),
  )
})

test('DSH_HOME is read as DSH reads it', () => {
  const named = (DSH_HOME) => homeNamedBy({ DSH_HOME }, '/me')
  expect([undefined, ' ', '~', '~/x', '~x', '/y'].map(named)).toEqual([
    '/me/.dsh',
    '/me/.dsh',
    '/me',
    '/me/x',
    '~x',
    '/y',
  ])
})
